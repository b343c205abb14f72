"""A stand-in for the download sites: a server on this machine, and archives for it to serve."""

import tempfile
import threading
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from eyechart.data.catalogue import KYLBERG_CLASSES
from eyechart.data.textures import write_textures


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serve(folder, handler=QuietHandler):
    """Serve a folder on a free port of 127.0.0.1, and yield its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01})
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
            thread.join()


def write_kylberg_archives(folder, *, per_class=4, size=64, seed=0):
    """Write Kylberg's 28 archives with generated images, the misnamed ones of rice1 included."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        write_textures(Path(scratch), classes=len(KYLBERG_CLASSES), per_class=per_class, size=size, seed=seed)
        for label, textures in zip(KYLBERG_CLASSES, sorted(Path(scratch).iterdir()), strict=True):
            with zipfile.ZipFile(folder / f"{label}-without-rotations.zip", "w") as archive:
                for image in sorted(textures.iterdir()):
                    name = image.name.replace(textures.name, label).replace("rice1-b", "rice1.b")
                    archive.write(image, f"{label}/{name}")
    return folder
