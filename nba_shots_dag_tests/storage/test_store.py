import errno
import os
import shutil
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.storage.store import Store, fingerprint


@given(st.lists(st.tuples(st.sampled_from("abc"), st.booleans()), min_size=1, max_size=6))
def test_a_store_always_holds_the_last_whole_result(tmp_path_factory, attempts):
    store, last = Store(tmp_path_factory.mktemp("store")), None
    for wanted, disk_fills in attempts:
        built = []

        def build(folder, wanted=wanted, disk_fills=disk_fills, built=built):
            built.append(list(folder.iterdir()))
            (folder / "first").write_text(wanted)
            if disk_fills:
                raise OSError(errno.ENOSPC, "No space left on device")
            (folder / "second").write_text(wanted)
            return {"of": wanted}

        was_stale = wanted != last
        with suppress(OSError):
            store.ensure(wanted, build)
            last = wanted

        assert built == [[]] * was_stale
        if last is None:
            assert store.current() is None
        else:
            assert store.current().facts == {"of": last}
            assert [path.read_text() for path in store.current().folder.iterdir()] == [last] * 2


def _write(folder):
    (folder / "file").write_text("whole")
    return {}


def test_a_replaced_result_stays_for_its_readers_and_goes_later(tmp_path):
    store = Store(tmp_path)
    being_read, current = store.ensure("a", _write), store.ensure("b", _write)
    assert (being_read.folder / "file").read_text() == "whole"
    os.utime(being_read.folder, (0, 0))
    store.prune()
    assert list(tmp_path.glob("*/")) == [current.folder]


def test_half_a_rebuild_of_a_lost_result_does_not_count(tmp_path):
    def fail(folder):
        _write(folder)
        raise OSError

    store = Store(tmp_path)
    shutil.rmtree(store.ensure("a", _write).folder)
    with suppress(OSError):
        store.ensure("a", fail)
    assert store.current() is None


def test_a_fingerprint_heeds_values_and_not_the_order_of_names():
    assert fingerprint({"a": 1, "b": 2}) == fingerprint({"b": 2, "a": 1})
    assert fingerprint({"a": 1, "b": 2}) != fingerprint({"a": 2, "b": 1})
