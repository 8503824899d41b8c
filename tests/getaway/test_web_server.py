import threading
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from waitress import wasyncore
from waitress.server import create_server

from getaway.web_server import PatientChannel


@contextmanager
def answer_of(chunks, channel_class, **options):
    def application(environ, start_response):
        start_response("200 OK", [("Content-Length", str(sum(map(len, chunks))))])
        return chunks

    sockets = {}
    server = create_server(application, sockets, host="127.0.0.1", port=0, **options)
    server.channel_class = channel_class
    loop = threading.Thread(target=server.run, daemon=True)
    loop.start()
    try:
        with closing(HTTPConnection("127.0.0.1", server.effective_port, timeout=10)) as phone:
            phone.request("GET", "/")
            yield phone.getresponse()
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))
        loop.join(10)


def test_the_loop_waits_for_a_thread_that_is_sending():
    calls = []

    class Interrupted(PatientChannel):
        def send(self, *arguments, **options):
            self.server.pull_trigger()  # as another phone's request would
            time.sleep(0.05)
            return super().send(*arguments, **options)

        def handle_write(self):
            calls.append(self)
            super().handle_write()

    with answer_of([b"saved"], Interrupted) as response:
        assert response.read() == b"saved"
    # Without the wait, there are thousands.
    assert len(calls) < 10


def test_a_download_larger_than_every_buffer_arrives_whole():
    chunks = [bytes([number]) * 2**20 for number in range(20)]
    with answer_of(chunks, PatientChannel, outbuf_high_watermark=2**16) as response:
        time.sleep(0.1)  # so that the sending thread has to wait for the loop
        assert response.read() == b"".join(chunks)
