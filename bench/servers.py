"""nginx with TLS, and rclone's S3 server behind it, on 127.0.0.1 and with made-up credentials."""

import socket
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from timing import run

DELAY_SECONDS = 0.02
BUCKET = "cache"
KEYS = {"AWS_ACCESS_KEY_ID": "bench", "AWS_SECRET_ACCESS_KEY": "made-up", "AWS_REGION": "us-east-1"}

CONFIG = """load_module /usr/lib/nginx/modules/ngx_http_echo_module.so;
daemon off; master_process off; pid nginx.pid;
events {{}}
http {{
  log_format sizes '$request_length $bytes_sent';
  access_log requests.log sizes;
  client_body_temp_path temp; proxy_temp_path temp; client_max_body_size 0;
  ssl_certificate certificate.pem; ssl_certificate_key key.pem;
  upstream s3 {{ server 127.0.0.1:{s3_port}; keepalive 32; }}
  {servers}
}}
"""
FILES = f"root files/{BUCKET}; dav_methods PUT DELETE; create_full_put_path on;"
TO_S3 = (
    "proxy_pass http://s3; proxy_http_version 1.1;"
    "proxy_set_header Host $http_host; proxy_set_header Connection '';"
)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_for(port: int) -> None:
    for _ in range(500):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    raise TimeoutError(f"nothing listens on port {port}")


class Route(NamedTuple):
    """One way to the same files."""

    is_s3: bool
    is_delayed: bool
    port: int

    @property
    def name(self) -> str:
        return ("S3" if self.is_s3 else "nginx") + (", 20 ms" if self.is_delayed else "")

    def url(self, folder: str) -> str:
        return f"s3://{BUCKET}/{folder}" if self.is_s3 else f"{self.origin}/{folder}"

    @property
    def origin(self) -> str:
        return f"https://127.0.0.1:{self.port}"

    def server_block(self) -> str:
        delay = "auth_request /delay;" if self.is_delayed else ""
        return (
            f"server {{ listen 127.0.0.1:{self.port} ssl;"
            f" location / {{ {delay} {TO_S3 if self.is_s3 else FILES} }}"
            f" location = /delay {{ internal; echo_sleep {DELAY_SECONDS}; echo; }} }}"
        )


class Servers:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "files" / BUCKET).mkdir(parents=True)
        self.certificate = folder / "certificate.pem"
        self.routes = [
            Route(s3, slow, free_port()) for s3 in (False, True) for slow in (False, True)
        ]
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bench"
        request += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
        request += " -addext basicConstraints=critical,CA:FALSE"
        run(["openssl", *request.split()], folder)
        self.s3_port = free_port()
        blocks = "\n".join(route.server_block() for route in self.routes)
        (folder / "nginx.conf").write_text(CONFIG.format(s3_port=self.s3_port, servers=blocks))
        self.s3: subprocess.Popen[bytes] | None = None
        self.nginx = self.start_nginx()

    def start_nginx(self) -> "subprocess.Popen[bytes]":
        command = ["nginx", "-e", "errors.log", "-p", str(self.folder), "-c", "nginx.conf"]
        self.nginx = subprocess.Popen(command)
        wait_for(self.routes[0].port)
        return self.nginx

    def start_s3(self) -> None:
        """rclone remembers which files it has, so it starts once nginx has stored its own."""
        keys = f"{KEYS['AWS_ACCESS_KEY_ID']},{KEYS['AWS_SECRET_ACCESS_KEY']}"
        command = ["rclone", "serve", "s3", "-q", "--config=", "--auth-key", keys, "files"]
        self.s3 = subprocess.Popen([*command, f"--addr=127.0.0.1:{self.s3_port}"], cwd=self.folder)
        wait_for(self.s3_port)

    def remove(self, files: list[Path]) -> None:
        for path in files:
            path.unlink()
        if self.s3:
            self.s3.kill()
            self.s3.wait()
            self.start_s3()

    def take_traffic(self) -> tuple[int, int]:
        """The requests since the last call, and their bytes in both directions, before TLS."""
        log = self.folder / "requests.log"
        lines = log.read_text().splitlines()
        log.write_text("")
        return len(lines), sum(int(size) for line in lines for size in line.split())

    def close(self) -> None:
        for server in filter(None, [self.nginx, self.s3]):
            server.kill()
            server.wait()
