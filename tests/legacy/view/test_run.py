"""`tfcompat run` treats a program as `python` does."""

import textwrap
import zipfile

import pytest

from tests.support import python_in, run_code, run_python
from tfcompat.versions import tf_version

REPORT = """
import pickle, sys
class Mine: pass
pickle.dumps(Mine())
print(sys.argv, sys.path[0], __name__, globals().get("__file__"), __package__, __spec__ and __spec__.name)
print(sorted(globals()), vars(sys.modules["__main__"]) is globals(), "tensorflow" in sys.modules)
"""


def run(*arguments, **options):
    return run_python("-m", "tfcompat", "run", *arguments, **options)


def assert_same_as_python(*arguments, **options):
    plain, hosted = (start(*arguments, check=False, **options) for start in (run_python, run))
    assert (hosted.returncode, hosted.stdout, hosted.stderr) == (plain.returncode, plain.stdout, plain.stderr)


@pytest.mark.parametrize(
    "program",
    [
        ["app/__main__.py"],
        ["app"],
        ["app.zip"],
        ["-m", "app"],
        ["-mapp.__main__"],
        ["-c", REPORT],
        ["--", "app"],
    ],
    ids=lambda program: program[0],
)
def test_arguments_and_main(program, tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/__main__.py").write_text(REPORT)
    with zipfile.ZipFile(tmp_path / "app.zip", "w") as archive:
        archive.writestr("__main__.py", REPORT)
    assert_same_as_python(*program, "--help", "--explain", "-m", "--", "a b", cwd=tmp_path)


@pytest.mark.parametrize(
    "code",
    [
        "import sys; sys.exit(3)",
        "raise SystemExit('message')",
        "def fail(): 1 / 0\ntry: fail()\nexcept Exception as error: raise ValueError('why') from error",
        "import broken",
        "import no_such_module",
        "import importlib; importlib.import_module('json').loads('')",
        "def f(:",
        "raise KeyboardInterrupt",
        "import sys; sys.excepthook = lambda kind, *_: print(kind); 1 / 0",
        "import atexit; x = 1; atexit.register(lambda: print(x, __file__ if '__file__' in dir() else 0))",
        "# coding: latin-1\nprint(ascii('\xe9'))",
        "import warnings; warnings.simplefilter('always'); import noisy",
    ],
)
def test_exit_codes_and_tracebacks(code, tmp_path):
    (tmp_path / "broken.py").write_text("import json\nraise OSError('broken')")
    (tmp_path / "noisy.py").write_text(
        "import warnings; warnings.warn('old', DeprecationWarning, stacklevel=2)"
    )
    (tmp_path / "program.py").write_text(code, encoding="latin-1")
    assert_same_as_python("program.py", cwd=tmp_path)


@pytest.mark.parametrize(
    "arguments, status, message",
    [
        ([], 2, "name a script"),
        (["-m"], 2, "name a script"),
        (["missing.py"], 2, "can't open file"),
        (["-m", "no_such_module"], 1, "No module named no_such_module"),
        (["--modern", "a-b", "x.py"], 2, "'a-b'"),
        (["--install", "x.py"], 2, "takes no program"),
    ],
)
def test_a_bad_command_line(arguments, status, message):
    result = run(*arguments, check=False)
    assert result.returncode == status
    assert message in result.stderr and "Traceback" not in result.stderr


def test_flags_children_and_eager_execution(tmp_path):
    (tmp_path / "recent.py").write_text("import tensorflow as tf")
    program = """
        import multiprocessing, os, sys
        os.environ["TOO_LATE"] = str("tensorflow" in sys.modules)
        import tensorflow as tf
        import recent
        tf.flags.DEFINE_integer("steps", 1, "")

        def child(queue):
            queue.put([tf.__version__, recent.tf.__version__[0], tf.Session().run(tf.log(1.0))])

        def main(argv):
            print(argv[1:], tf.flags.FLAGS.steps, os.environ["TOO_LATE"], "tf_slim" in sys.modules)
            for method in "fork", "spawn":
                context = multiprocessing.get_context(method)
                queue = context.Queue()
                context.Process(target=child, args=[queue]).start()
                print(*queue.get(timeout=300))
            tf.enable_eager_execution()
            tfe = tf.contrib.eager
            mean, weight = tfe.metrics.Mean(), tfe.Variable(2.0)
            for number in tfe.Iterator(tf.data.Dataset.range(4)):
                mean(number)
            saver = tfe.Saver([weight])
            path = saver.save("checkpoint/model")
            weight.assign(5.0)
            saver.restore(path)
            [(gradient, _)] = tfe.implicit_gradients(tfe.defun(lambda: weight * weight))()
            print(mean.result().numpy(), gradient.numpy(), tfe.list_devices()[0])
            try:
                tf.contrib.distributions.Poisson
            except AttributeError as error:
                print(error)
            return 4

        if __name__ == "__main__":
            tf.app.run()
    """
    (tmp_path / "program.py").write_text(textwrap.dedent(program))
    result = run("--modern", "recent", "program.py", "--steps=5", "rest", cwd=tmp_path, check=False)
    assert result.stdout.splitlines() == [
        "['rest'] 5 False False",
        "1.15.5 2 0.0",
        "1.15.5 2 0.0",
        "1.5 4.0 /job:localhost/replica:0/task:0/device:CPU:0",
        "tf.contrib.distributions.Poisson needs tensorflow-probability, which is not installed.",
    ], result.stderr
    assert result.returncode == 4


def test_importing_the_package_changes_nothing():
    run_code("""
        import builtins, os, sys
        state = lambda: (builtins.__import__, list(sys.meta_path), dict(os.environ))
        before = state()
        import tfcompat.legacy
        assert state() == before and "tensorflow" not in sys.modules
    """)


def test_enabling_after_tensorflow_was_imported():
    code = """
        import tensorflow, tfcompat.legacy
        tf = tfcompat.legacy.enable()
        print(tf.layers.dense(tf.ones([1, 1]), 2))
    """
    result = run_code(code, env={"TF_USE_LEGACY_KERAS": "0"}, check=False)
    if tf_version() < (2, 16):
        assert result.stdout.startswith('Tensor("dense/BiasAdd:0"')
    else:
        assert "Keras 3 was loaded before" in result.stderr and "restart the kernel" in result.stderr


@pytest.mark.parametrize(
    "environment, message",
    [
        ("tf222", "(tf_keras, tensorflow_estimator, tf_slim missing). Run `tfcompat run --install`"),
        ("tf115", "Run the program with plain `python`"),
        ("py313", "has none. Install it"),
    ],
)
def test_what_is_missing_is_named(environment, message):
    result = run("-c", "print('ran')", python=python_in(environment), check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr and "Traceback" not in result.stderr
