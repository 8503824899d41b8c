"""Lets a helper insist that the test which uses it has a mark."""

# The names of the running test's marks, set by conftest.py. None outside pytest.
current = None


def require(mark, reason):
    assert current is None or mark in current, f"Add @pytest.mark.{mark}: this test {reason}."
