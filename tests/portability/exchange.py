"""`exchange.py save|open FOLDER PLATFORM`: models saved on one platform open on the others."""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.pinned import CASES, digest, pinned

import vectorforge_py as vf

NAMES = ["tree, gini, real weights", "forest, large", "automatic, log_loss, no weights"]
PLATFORMS = ["linux", "arm", "windows"]

step, folder, platform = sys.argv[1:]
shared = Path(folder, "Größe 日本")
shared.mkdir(parents=True, exist_ok=True)
for number, name in enumerate(NAMES):
    X, y, weights = CASES[name].data()
    if step == "save":
        CASES[name].model.fit(X, y, weights).save(shared / f"modèle {number} {platform}.vf")
        continue
    for other in PLATFORMS:
        model = vf.load_model(shared / f"modèle {number} {other}.vf")
        shares = np.asarray(model.predict_proba(X)).tobytes(order="F")
        assert [digest(model.to_bytes()), digest(shares)] == pinned()[name].split()[:2], (
            name,
            other,
        )
print(f"{platform}: {step} passed, with the {vf.instruction_set()} kernels")
