# From the project's root: docker build -f build/Dockerfile -t meetclub .
FROM node:20-bookworm-slim AS console
WORKDIR /src
COPY frontend/package*.json frontend/.npmrc ./
RUN npm ci
COPY frontend/ ./
RUN npm run build

FROM golang:1.26-bookworm AS program
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
COPY --from=console /src/dist frontend/dist
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X meetclub/app.version=$VERSION" -o /meetclub .

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates ffmpeg fonts-noto-cjk \
	&& rm -rf /var/lib/apt/lists/* \
	&& useradd --system --user-group meetclub && install -d -o meetclub -g meetclub -m 700 /data
COPY --from=program /meetclub /usr/bin/meetclub
USER meetclub
ENV MEETCLUB_DATA=/data
VOLUME /data
EXPOSE 8443/tcp 7882/tcp 7882/udp
ENTRYPOINT ["meetclub"]
CMD ["serve"]
