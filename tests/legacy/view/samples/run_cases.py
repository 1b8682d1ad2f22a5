"""run_cases.py FOLDER REPORT [TEXT]: run each case_* function of the cases_* files in a graph of its own.

It runs unchanged on TensorFlow 1.15 and under `tfcompat run`. Both runs share FOLDER, and 1.15 goes first.
"""
import glob, importlib, json, os, sys, traceback
import numpy as np
import tensorflow as tf


def plain(value):
    if isinstance(value, dict):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(each) for each in value]
    if isinstance(value, (np.ndarray, np.generic)):
        return plain(value.tolist())
    return value.decode() if isinstance(value, bytes) else value


folder, report = sys.argv[1:3]
os.chdir(folder)
results = {}
for path in sorted(glob.glob(os.path.join(sys.path[0], "cases_*.py"))):
    module = importlib.import_module(os.path.basename(path)[:-3])
    for name, case in list(vars(module).items()):
        if name.startswith("case_") and any(text in name for text in sys.argv[3:] or [""]):
            tf.keras.backend.clear_session()
            np.random.seed(0)
            try:
                with tf.Graph().as_default():
                    results[name] = {"value": plain(case())}
            except Exception:
                results[name] = {"error": traceback.format_exc()}
with open(report, "w") as file:
    json.dump(results, file)
