# Three replicas behind nginx: docker compose -f deploy/compose.yaml up --build
# Addresses are fixed, because nginx looks its replicas up only once, and they trust the proxy by its address.

name: chalknet

x-replica: &replica
  build: ..
  init: true
  restart: unless-stopped
  environment:
    CHALKNET_HOST: 0.0.0.0
    CHALKNET_OPEN_BROWSER: "false"
    CHALKNET_ROOT_PATH: ${CHALKNET_ROOT_PATH:-}
    FORWARDED_ALLOW_IPS: ${CHALKNET_SUBNET:-172.29.80}.10
  ulimits:
    nofile: 20000

services:
  proxy:
    image: nginx:stable-alpine
    restart: unless-stopped
    depends_on: [chalknet-1, chalknet-2, chalknet-3]
    ports:
      - ${CHALKNET_PUBLISH:-127.0.0.1:8000}:80
    volumes:
      - ./nginx.conf:/etc/nginx/nginx.conf:ro
      - ./chalknet.conf:/etc/nginx/chalknet.conf:ro
    ulimits:
      nofile: 20000
    networks:
      default:
        ipv4_address: ${CHALKNET_SUBNET:-172.29.80}.10

  chalknet-1:
    <<: *replica
    networks:
      default:
        ipv4_address: ${CHALKNET_SUBNET:-172.29.80}.11

  chalknet-2:
    <<: *replica
    networks:
      default:
        ipv4_address: ${CHALKNET_SUBNET:-172.29.80}.12

  chalknet-3:
    <<: *replica
    networks:
      default:
        ipv4_address: ${CHALKNET_SUBNET:-172.29.80}.13

networks:
  default:
    ipam:
      config:
        - subnet: ${CHALKNET_SUBNET:-172.29.80}.0/24
