FROM python:3.12-slim

WORKDIR /source
COPY . .
RUN pip install --no-cache-dir --constraint requirements.txt . \
    && useradd --uid 1000 --create-home getaway \
    && install --directory --owner getaway --mode 700 /data

USER 1000
WORKDIR /data
ENV GETAWAY_DATA=/data NUMBA_CACHE_DIR=/data/compiled
EXPOSE 8000
ENTRYPOINT ["getaway"]
CMD ["serve", "--lan"]
