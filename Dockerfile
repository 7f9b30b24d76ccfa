# Contest at a lender's desk, without alibi. See docs/production.md.
FROM python:3.11.13-slim-bookworm

# LightGBM needs OpenMP.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/contest
COPY requirements-production.txt .
RUN pip install --no-cache-dir --no-deps -r requirements-production.txt
COPY . .
RUN pip install --no-cache-dir --no-deps .

# numba keeps its compiled loops in the user's home folder.
RUN useradd --create-home --uid 10001 contest \
    && install -d -o contest -g contest -m 700 /data
USER 10001
WORKDIR /data
ENV CONTEST_HOME=/data CONTEST_MODE=desk
VOLUME /data
EXPOSE 8501

HEALTHCHECK --interval=30s --timeout=10s --start-period=2m \
    CMD ["python", "-c", "import http.client, sys; server = http.client.HTTPConnection('127.0.0.1', 8501); server.request('GET', '/api/v1/health'); sys.exit(server.getresponse().status != 200)"]
CMD ["contest", "serve", "--host", "0.0.0.0"]
