# From the top of a checkout: docker build -f docker/Dockerfile -t curvecast .

FROM debian:12-slim AS build
WORKDIR /source
COPY . .
RUN ./dev package deb

FROM debian:12-slim
COPY --from=build /source/build/dist/curvecast_*.deb /tmp/
RUN apt-get update \
  && apt-get install -y --no-install-recommends /tmp/curvecast_*.deb curl \
  && rm -rf /tmp/curvecast_*.deb /var/lib/apt/lists/* \
  && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin curvecast \
  && install -d -o curvecast -g curvecast /var/lib/curvecast

# The server refuses this address unless it is also given tokens, or --allow-anonymous.
ENV CURVECAST_SERVER_LISTEN=0.0.0.0:7420
ENV CURVECAST_SERVER_STORE=/var/lib/curvecast
USER 10001
VOLUME /var/lib/curvecast
EXPOSE 7420 7421
HEALTHCHECK --interval=5s --timeout=3s --start-period=30s \
  CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:7421/readyz"]
ENTRYPOINT ["curvecast-server"]
