# `sandbox` is where student code is built and run. It holds no reference and no cases, and grader
# builds it on first use. `grader` runs the whole grader, for staff without Python:
#
#     docker build --target grader --tag grader .
#     docker run --rm --user "$(id -u)" --volume "$PWD:/work" grader check poker poker.c
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS toolchain
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        binutils clang g++ gcc libc6-dev libclang-rt-dev libcriterion-dev make valgrind \
    && rm -rf /var/lib/apt/lists/*
# What courses' own builds and test suites use.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        catch2 check cmake doctest-dev libcmocka-dev libgmock-dev libgtest-dev pkg-config \
        python3 python3-pytest python3-venv \
    && rm -rf /var/lib/apt/lists/*
# valgrind needs the C library's symbols, but would spend a third of its start on its line tables.
RUN find /usr/lib -path '/usr/lib/debug/*.debug' -exec objcopy --strip-debug {} ';'

FROM toolchain AS sandbox
# An assignment's `build.packages`.
ARG PACKAGES=""
RUN test -z "$PACKAGES" || { apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends $PACKAGES \
    && rm -rf /var/lib/apt/lists/*; }
COPY grader/sandbox/supervisor /tmp/supervisor
COPY grader/sandbox/preload /tmp/preload
RUN cc -O1 -o /usr/local/sbin/grader-supervisor /tmp/supervisor/*.c \
    && cc -shared -fPIC -o /usr/local/sbin/grader-preload.so /tmp/preload/*.c \
    && rm -r /tmp/supervisor /tmp/preload
USER 65534:65534
ENTRYPOINT ["/usr/local/sbin/grader-supervisor", "/usr/local/sbin/grader-preload.so"]

FROM toolchain AS grader
RUN python3 -m venv /opt/grader
# For a network with its own package index or certificates; pip reads these.
ARG PIP_INDEX_URL
ARG PIP_CERT
COPY . /tmp/source
RUN /opt/grader/bin/pip install --no-cache-dir -r /tmp/source/requirements.lock /tmp/source \
    && rm -r /tmp/source
# Writable whatever --user is given.
ENV GRADER_CACHE=/tmp/refgrader
WORKDIR /work
ENTRYPOINT ["/opt/grader/bin/grader"]
CMD ["--help"]
