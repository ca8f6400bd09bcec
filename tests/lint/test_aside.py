import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from confusekit import process_copies
from confusekit.aside import Aside
from confusekit.errors import InputError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only there is the process copied")


@pytest.fixture
def copies(monkeypatch):
    monkeypatch.setattr(process_copies, "_is_allowed", True)


def test_a_library_call_copies_no_process():
    with closing(Aside(os.getpid, cores=2)) as aside:
        assert aside.ask(int)() == os.getpid()


def test_one_copy_answers_every_question_and_is_ended(copies):
    with closing(Aside(os.getpid, cores=2)) as aside:
        process = aside.ask(int)()
        assert process != os.getpid()
        assert aside.ask(str)() == str(process)
        aside.ask(bytes)
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)


def test_what_the_copy_did_not_answer_is_worked_out_here(copies):
    here = os.getpid()
    with closing(Aside(lambda: 7 if os.getpid() == here else os._exit(1), cores=2)) as aside:
        assert [aside.ask(question)() for question in (int, str)] == [7, "7"]


def test_an_error_is_raised_here(copies):
    def fail():
        raise InputError("broken")

    with closing(Aside(fail, cores=2)) as aside, pytest.raises(InputError, match="broken"):
        aside.ask(int)()


def test_the_temporary_files_of_the_copy_are_removed(copies):
    with closing(Aside(tempfile.mkdtemp, cores=2)) as aside:
        folder = aside.ask(Path)()
        assert folder.exists()
    assert not folder.exists()
