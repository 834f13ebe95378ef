# Two servers that share one PostgreSQL database. docs/install.md says how to start them.
name: curvecast-nodes

x-node: &node
  build:
    context: ..
    dockerfile: docker/Dockerfile
  restart: unless-stopped
  depends_on:
    database:
      condition: service_healthy
  environment:
    CURVECAST_SERVER_HTTP: 0.0.0.0:7421
    CURVECAST_SERVER_STORE: postgresql://curvecast@database/curvecast
    CURVECAST_SERVER_TOKENS: /tokens
    PGPASSWORD: &password ${DATABASE_PASSWORD:?set it to a password for the database}
  configs: [tokens]

services:
  node1:
    <<: *node
    ports: ["127.0.0.1:7420:7420", "127.0.0.1:7421:7421"]
  node2:
    <<: *node
    ports: ["127.0.0.1:7430:7420", "127.0.0.1:7431:7421"]
  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: curvecast
      POSTGRES_PASSWORD: *password
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which is closed while the image sets up a new database.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "curvecast"]
      interval: 2s
      retries: 30

configs:
  tokens:
    content: read-write ${CURVECAST_TOKEN:?set it to 16 or more random letters and digits}

volumes:
  database:
