"""Installs the committed byline as users would, and runs it: `python -m benchmarks.shipping [plain] [EXTRA]...`.

Each case gets a new environment outside the checkout. Commands then run with no network, and with the
environment, the home folder and the input read-only. It needs Linux's `unshare`.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.tables import show

ROOT = Path(__file__).resolve().parent.parent
TRAIN = "bin/byline train labelled.csv --lang en -o out/model"
PREDICT = "bin/byline predict -i labelled.csv --lang en -m out/model -o out/answers.csv"
SERVE = """
import subprocess, time, urllib.request
server = subprocess.Popen(["bin/byline", "serve", "--port", "8123"])
try:
    for _ in range(120):
        time.sleep(0.5)
        try:
            assert urllib.request.urlopen("http://127.0.0.1:8123/health").status == 200
            break
        except OSError:
            pass
    else:
        raise SystemExit("no answer")
finally:
    server.terminate()
"""
CLUSTER = """
import subprocess, duckdb
from distributed import LocalCluster
duckdb.read_csv("posts.csv").write_parquet("out/posts.parquet")
with LocalCluster(n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None) as cluster:
    command = f"bin/byline predict out/posts.parquet -o out/parts --scheduler {cluster.scheduler_address}"
    subprocess.run(command.split(), check=True)
"""
PLAIN = [
    "mkdir out/pan",
    "bin/byline predict -i posts.csv -o out/pan --format pan2019",
    "test -s out/pan/en/one_post.xml",
]
CASES = {
    "plain": [*PLAIN, "bin/byline report posts.csv -o out/report.html", TRAIN, PREDICT],
    "git": PLAIN,
    "joo2019": [f"{TRAIN} --recipe joo2019 --members stack", PREDICT],
    "neural": [f"{TRAIN} --recipe stout2018 --epochs 1", PREDICT],
    "serve": ["bin/python serve.py"],
    "cluster": ["bin/python cluster.py"],
}
SEAL = [
    "ip link set lo up",
    "mount --bind out out",
    'mount --rbind "$PWD" "$PWD"',
    'mount -o remount,bind,ro "$PWD"',
    'cd "$PWD"',
    "test ! -w bin",
]


def works(case, requirement, folder):
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run(
        [folder / "bin/pip", "install", "-q", "-c", ROOT / "constraints.txt", requirement], check=True
    )
    shutil.copy(ROOT / "examples/posts.csv", folder)
    subprocess.run([sys.executable, ROOT / "examples/make_labelled.py", folder / "labelled.csv"], check=True)
    (folder / "serve.py").write_text(SERVE)
    (folder / "cluster.py").write_text(CLUSTER)
    (folder / "out").mkdir()
    command = [
        "unshare",
        "--map-root-user",
        "--net",
        "--mount",
        "sh",
        "-ec",
        "\n".join([*SEAL, *CASES[case]]),
    ]
    return not subprocess.run(
        command, cwd=folder, env={"HOME": folder, "PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}
    ).returncode


def main(chosen):
    rows, url = [], f"git+{ROOT.as_uri()}"
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", scratch, url], check=True
        )
        [wheel] = Path(scratch).glob("*.whl")
        for case in chosen:
            requirement = {"plain": wheel, "git": url}.get(case, f"{wheel}[{case}]")
            rows.append([case, "works" if works(case, requirement, Path(scratch, case)) else "FAILS"])
    show("Installs", ["Case", "Result"], rows)
    return any(result != "works" for _, result in rows)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or CASES))
