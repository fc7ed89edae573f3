"""Times kmcos on one of its decks, and prints its events a second of processor time.

python catalysis_peer.py DECK BACKEND SIDE EVENTS      in an empty folder, with a Python that has kmcos
"""

import subprocess
import sys
import time
from pathlib import Path


def main() -> None:
    deck, backend, side, events = sys.argv[1:]
    export = "import kmcos.cli; kmcos.cli.main()"
    command = [sys.executable, "-c", export, "export", deck, "model", "--backend", backend]
    subprocess.run(command, check=True, capture_output=True)
    sys.path.insert(0, str(Path("model").resolve()))
    from kmcos.run import KMC_Model

    model = KMC_Model(size=int(side), print_rates=False, banner=False)
    speeds = []
    for _ in range(3):
        start = time.process_time()
        model.proclist.do_kmc_steps(int(events))
        speeds.append(int(events) / (time.process_time() - start))
    print(sorted(speeds)[1])


if __name__ == "__main__":
    main()
