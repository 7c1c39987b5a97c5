# docker compose up harness     sends the agent through a task, and stores the run on the volume
# docker compose up sandbox     serves the HTTP API, the MCP endpoints and the console
name: errandbench

services:
  # Put your own assistant here. It shares no file with the others, so it can reach only the tools.
  agent:
    build: .
    init: true
    entrypoint: [python, examples/agent.py, --host, 0.0.0.0, --port, "9000"]
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 9000), 2)"]
      interval: 3s
      retries: 20

  harness:
    build: .
    init: true
    command:
      - run
      - --task=examples/reminder.yaml
      - --agent=http://agent:9000
      - --host=0.0.0.0
      - --port=8765
      - --public-url=http://harness:8765
    depends_on:
      agent:
        condition: service_healthy
    volumes:
      - runs:/app/runs

  sandbox:
    build: .
    init: true
    command: [serve, --host=0.0.0.0, --allow-host=sandbox]
    environment:
      - ERRANDBENCH_TOKEN
    ports:
      - 127.0.0.1:8765:8765
    volumes:
      - runs:/app/runs
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8765/healthz', timeout=2)"]
      interval: 3s
      retries: 20

volumes:
  runs:
