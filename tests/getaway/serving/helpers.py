from contextlib import contextmanager

from tests.site import ForkedSite


@contextmanager
def second_process(site, **environment):
    """Another process of the site, on a port of its own, so that a test can choose between them."""
    (folder := site.folder / "second").mkdir()
    with ForkedSite(folder, **site.environment | environment) as second:
        second.serve(command="site")
        yield second
