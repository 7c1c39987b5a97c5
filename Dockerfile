# Any image with Python 3.11 or later as `python` will do.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
RUN python -m venv /opt/errandbench
WORKDIR /source
COPY constraints.txt pyproject.toml README.md LICENSE ./
COPY servers servers
COPY fixtures fixtures
COPY harness harness
RUN /opt/errandbench/bin/pip install --no-cache-dir --constraint constraints.txt '.[models]'

FROM ${BASE}
# A new volume takes the owner of the folder that it is mounted on, so the folder must be there, and be the user's.
RUN useradd --create-home --uid 10001 errandbench && install -d -o errandbench -g errandbench /app/runs
COPY --from=build /opt/errandbench /opt/errandbench
COPY examples /app/examples
ENV PATH=/opt/errandbench/bin:$PATH PYTHONUNBUFFERED=1
WORKDIR /app
USER 10001:10001
EXPOSE 8765
ENTRYPOINT ["errandbench"]
CMD ["run"]
