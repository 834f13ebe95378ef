# One server, with its catalog in a volume. docs/install.md says how to start it.
name: curvecast

services:
  node:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    restart: unless-stopped
    environment:
      CURVECAST_SERVER_HTTP: 0.0.0.0:7421
      CURVECAST_SERVER_TOKENS: /tokens
    configs: [tokens]
    ports: ["127.0.0.1:7420:7420", "127.0.0.1:7421:7421"]
    volumes: ["store:/var/lib/curvecast"]

configs:
  tokens:
    content: read-write ${CURVECAST_TOKEN:?set it to 16 or more random letters and digits}

volumes:
  store:
