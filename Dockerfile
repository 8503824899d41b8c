FROM python:3.12-slim

WORKDIR /source
COPY . .
RUN pip install --no-cache-dir --constraint requirements.txt . && useradd --create-home getaway

USER getaway
WORKDIR /home/getaway
ENTRYPOINT ["getaway"]
CMD ["serve", "--lan"]
