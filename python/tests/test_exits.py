"""However a program ends, its files play and have every frame."""

import pathlib
import signal
import subprocess
import sys

import pytest

from videos import numbers_in

PREAMBLE = f"""
import multiprocessing, os, signal, sys, threading, time
sys.path.append({str(pathlib.Path(__file__).parent)!r})
import reel
from videos import numbered

# A shell starts its background jobs with SIGINT ignored, and Python would leave it so.
signal.signal(signal.SIGINT, signal.default_int_handler)

def fill(video):
    for number in range(20):
        video.submit(numbered(number))
    return video
"""
ALL = list(range(20))


def run(program: str) -> subprocess.CompletedProcess[str]:
    pathlib.Path("program.py").write_text(PREAMBLE + program)
    command = [sys.executable, "program.py"]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    ("program", "status"),
    [
        ("video = fill(reel.Recorder('a.mp4'))", 0),
        ("fill(reel.Recorder('a.mp4')); os._exit(0)", 0),
        ("video = fill(reel.Recorder('a.mp4')); video.cycle = video; del video", 0),
        ("video = fill(reel.Recorder('a.mp4')); sys.exit(3)", 3),
        ("with reel.Recorder('a.mp4') as video: fill(video); 1 / 0", 1),
        ("video = fill(reel.Recorder('a.mp4')); signal.raise_signal(2)", -signal.SIGINT),
        ("fill(reel.Recorder('b.mp4')).close(); reel.save_clip('b.mp4', 'a.mp4', crf=9)", 0),
    ],
)
def test_an_unclosed_file_is_finished(program: str, status: int) -> None:
    ended = run(program)
    assert ended.returncode == status
    assert ended.stderr.count("Traceback") == (status in (1, -signal.SIGINT))
    assert numbers_in("a.mp4") == ALL


def test_ctrl_c_ends_a_wait() -> None:
    ended = run("""
with reel.Recorder("a.mp4", replay=5) as video:
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    fill(video).save_replay("b.mp4", after=1000).result()
""")
    assert ended.stderr.endswith("KeyboardInterrupt\n")
    assert numbers_in("a.mp4") == numbers_in("b.mp4") == ALL


def test_python_exits_while_daemon_threads_are_in_reel() -> None:
    ended = run("""
def go_on(video):
    while True:
        try:
            fill(video)
        except reel.Error:
            pass

for name in "abc":
    video = fill(reel.Recorder(f"{name}.mp4"))
    threading.Thread(target=go_on, args=[video], daemon=True).start()
time.sleep(0.05)
""")
    assert (ended.returncode, ended.stderr) == (0, "")
    numbers = numbers_in("a.mp4")
    assert numbers == [n % 20 for n in range(max(20, len(numbers)))]


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_workers_record_while_their_parent_does(method: str) -> None:
    ended = run(f"""
kept = []

def work(name):
    kept.append(fill(reel.Recorder(name)))

if __name__ == "__main__":
    with reel.Recorder("parent.mp4") as video:
        fill(video)
        pool = multiprocessing.get_context("{method}").Pool(2)
        pool.map(work, ["a.mp4", "b.mp4", "c.mp4"])
        pool.close()
        pool.join()
        fill(video)
""")
    assert (ended.returncode, ended.stderr) == (0, "")
    assert [numbers_in(f"{name}.mp4") for name in ("a", "b", "c", "parent")] == [ALL] * 3 + [
        ALL * 2
    ]


def test_a_forked_child_cannot_harm_its_parents_recording() -> None:
    ended = run("""
video = reel.Recorder("a.mp4")
if (child := os.fork()) == 0:
    try:
        fill(video)
    except reel.Error as error:
        print(error)
    sys.exit()
os.waitpid(child, 0)
fill(video)
""")
    assert "forked child" in ended.stdout
    assert numbers_in("a.mp4") == ALL


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_workers_thread_records_after_its_main_function_has_returned(method: str) -> None:
    ended = run(f"""
def go_on(video):
    threading.main_thread().join()
    fill(video)

def work():
    threading.Thread(target=go_on, args=[fill(reel.Recorder("a.mp4"))]).start()

if __name__ == "__main__":
    multiprocessing.get_context("{method}").Process(target=work).start()
""")
    assert (ended.returncode, ended.stderr) == (0, "")
    assert numbers_in("a.mp4") == ALL * 2
