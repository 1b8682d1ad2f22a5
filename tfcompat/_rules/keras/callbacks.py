"""Changes to the logs of `fit`, and to the callbacks that read them."""

from __future__ import annotations

from tfcompat._rules.keras.models import BUILT, COMPILED
from tfcompat._rules.keras.subclasses import own
from tfcompat._rules.keras.training import ACCURACY, COMPILE, FIT, compiling
from tfcompat._rules.platforms import TF_2, since
from tfcompat._rules.records import Rule
from tfcompat._rules.tables import Changes, changed_in, in_keras_3, keras_2_source

old_names = Changes(keras_2_source("engine/compile_utils"), TF_2)
FITTED = "model.fit(x, y, verbose=0, callbacks=[{}])"

# fmt: off
RULES: list[Rule] = [
    compiling.rule("log-key-output", FIT,
            own("__init__(self):\nsuper().__init__()\nself.part = tf.keras.layers.Dense(1)",
                "call(self, x):\nreturn self.part(x), x * 2", base="tf.keras.Model") + "model = Own()\n"
            "model.compile('sgd', ['mse', 'mae'])\nx = np.ones((1, 1))\n"
            "model.fit(x, [x, x], verbose=0).history['output_2_loss']", [1.0], since="2.4",
            fine=("output_2_", ""))
        .changed_behaviour("the outputs of a subclassed model are not logged as 'output_1' and so on",
            "let `call` return a dict, whose keys are then logged"),
    compiling.rule("log-key-dict-output", FIT,
            "first = tf.keras.Input((1,))\nlow = tf.keras.layers.ReLU(name='relu')(first)\n"
            "high = tf.keras.layers.ReLU(name='other')(first)\n"
            "model = tf.keras.Model(first, {'low': low, 'high': high})\n"
            "model.compile('sgd', {'low': 'mse', 'high': 'mse'})\nx = np.ones((1, 1))\n"
            "model.fit(x, {'low': x * 0, 'high': x}, verbose=0).history['relu_loss']", [1.0], since="2.4",
            fine=("'relu_loss'", "'low_loss'"))
        .changed_behaviour("the outputs in a dict are logged under their keys, and not their layers' names,",
            "use that key"),
    in_keras_3("models/model").rule("history-before-fit", "keras.Model",
            BUILT + "model.history is None", True, since="2.4")
        .changed_behaviour("a model has no `history` before `fit`", "use `getattr` with a default"),
    in_keras_3("utils/python_utils").rule("log-key-order", FIT,
            ACCURACY + "list(" + FITTED.format("") + ".history.keys())[0]", "loss", since="2.0", silent=True,
            fine=(".keys())[0]", ")"))
        .changed_behaviour("the keys of a history are in `sorted` order, and do not start with 'loss',",
            "read each by its name"),
    old_names.rule("log-key-acc", FIT, ACCURACY + FITTED.format("") + ".history['acc']", [0.0], since="1.13")
        .changed_behaviour("a metric is logged under the name that `compile` was given, such as "
            "'accuracy' or "
            "'mae', and not as 'acc' or 'mean_absolute_error',", "use that name",
            members="acc val_acc mean_absolute_error val_mean_absolute_error mean_squared_error "
            "val_mean_squared_error"),
    old_names.in_keras_2("callbacks").rule("monitor-acc",
            "keras.callbacks.{ModelCheckpoint,EarlyStopping,ReduceLROnPlateau}",
            ACCURACY + "stop = tf.keras.callbacks.EarlyStopping(monitor='acc', mode='max', patience=1)\n"
            "len(model.fit(x, y, epochs=3, verbose=0, callbacks=[stop]).epoch)", 2, since="1.13", silent=True)
        .changed_behaviour("the callback finds nothing to watch, as a metric is logged under the name that "
            "`compile` was given,", "use that name, such as 'val_accuracy'"),
    in_keras_3("callbacks/reduce_lr_on_plateau").rule("log-key-lr",
            "keras.callbacks.{ReduceLROnPlateau,LearningRateScheduler}",
            COMPILED + FITTED.format("tf.keras.callbacks.ReduceLROnPlateau()") + ".history['lr']", [0.01],
            since="1.13")
        .changed_behaviour("the learning rate is logged as 'learning_rate', and not as 'lr',",
            "use that key"),
    compiling.rule("log-key-case", COMPILE,
            BUILT + "model.compile('sgd', 'mse', metrics=['AUC'])\n"
            "[len(model.fit(x / 4, y, verbose=0).history['auc'])]", [1], since="2.0")
        .changed_behaviour("`metrics=['AUC']` is logged as 'AUC', and not as 'auc',", "use that key",
            members="auc val_auc precision val_precision recall val_recall"),
    in_keras_3("callbacks/callback").rule("callback-model", "keras.callbacks.Callback",
            own("__init__(self, model):\nsuper().__init__()\nself.model = model",
            base="tf.keras.callbacks.Callback")
            + BUILT + "Own(model).model is model", True)
        .changed_behaviour("the `model` of a callback cannot be assigned", "call `set_model`"),
    in_keras_3("callbacks/early_stopping").rule("monitor-op-unset", "keras.callbacks.EarlyStopping",
            own("on_epoch_end(self, epoch, logs=None):\nself.falls = bool(self.monitor_op(1, 2))",
                base="tf.keras.callbacks.EarlyStopping")
            + COMPILED + "stop = Own('loss')\n" + FITTED.format("stop") + "\nstop.falls", True,
            fine=("self.falls =", "super().on_epoch_end(epoch, logs); self.falls ="))
        .changed_behaviour("a callback has no `monitor_op` until Keras's own `on_epoch_end` has run",
            "call that first, or set `monitor_op` to `np.less` or `np.greater`"),
    Changes(keras_2_source("callbacks"), since("2.2")).rule("callback-params", "keras.callbacks.Callback",
            own("on_train_begin(self, logs=None):\nself.size = self.params['samples']",
                base="tf.keras.callbacks.Callback")
            + COMPILED + FITTED.format("Own()") + ".epoch", [0], since="1.13", fine=("samples", "steps"))
        .changed_behaviour("the `params` of a callback hold only 'epochs', 'steps' and 'verbose'",
            "pass the rest to its constructor"),
    Changes(keras_2_source("callbacks"), since("2.2")).rule("log-key-size", "keras.callbacks.Callback",
            own("on_batch_end(self, batch, logs=None):\nself.size = logs['size']",
            base="tf.keras.callbacks.Callback")
            + COMPILED + FITTED.format("Own()") + ".epoch", [0], since="1.15", fine=("'size'", "'loss'"))
        .changed_behaviour("the logs of a batch hold no 'size' and no 'batch'",
            "pass the size to the callback's constructor, and read the number from the method's argument"),
    in_keras_3("callbacks/learning_rate_scheduler").rule("scheduler-returns-tensor",
            "keras.callbacks.LearningRateScheduler",
            COMPILED + FITTED.format("tf.keras.callbacks.LearningRateScheduler(lambda _, rate: rate * "
            "tf.exp(-1.0))")
            + ".epoch", [0], since="2.1")
        .changed_behaviour("the function of a `LearningRateScheduler` may not return a tensor",
            "pass its result through `float`"),
    in_keras_3("callbacks/monitor_callback").rule("monitor-needs-mode", "keras.callbacks.EarlyStopping",
            "def score(y_true, y_pred):\n    return y_pred\n" + BUILT
            + "model.compile('sgd', 'mse', metrics=[score])\n"
            + FITTED.format("tf.keras.callbacks.EarlyStopping('score')") + ".epoch", [0], since="1.13")
        .changed_behaviour("`EarlyStopping` does not guess whether a metric of your own should rise or fall",
            "pass `mode`"),
    in_keras_3("callbacks/monitor_callback").rule("monitor-direction", "keras.callbacks.EarlyStopping",
            BUILT + "model.compile('sgd', 'mse', metrics=[tf.keras.metrics.Recall(name='recall')])\n"
            "stop = tf.keras.callbacks.EarlyStopping('recall')\n"
            "model.fit(x / 4, y, verbose=0, callbacks=[stop])\nbool(stop.monitor_op(1, 0))", False,
            since="2.0", silent=True, fine=("('recall')", "('recall', mode='min')"))
        .changed_behaviour("`EarlyStopping` waits for this metric to rise, and not to fall,",
            "pass `mode='max'`, which is likely what was meant, or `mode='min'` for the old numbers"),
    in_keras_3("callbacks/early_stopping").rule("early-stopping-restores", "keras.callbacks.EarlyStopping",
            BUILT + "model.compile(tf.keras.optimizers.SGD(1.0), 'mse')\n"
            "stop = tf.keras.callbacks.EarlyStopping('loss', patience=9, restore_best_weights=True)\n"
            "model.fit(x, y, epochs=2, verbose=0, callbacks=[stop])\nmodel.get_weights()[1]", [16.0],
            since="1.15", silent=since("2.16"), fine=(", restore_best_weights=True", ""))
        .changed_behaviour("`restore_best_weights` acts also when training was not stopped early",
            "expect the best weights where you had the last ones"),
    in_keras_3("callbacks/callback").in_keras_2("callbacks").rule("callback-validation-data",
            "keras.callbacks.Callback", "tf.keras.callbacks.Callback().validation_data", None,
            fails=since("2.17", keras=3),
            fine=("validation_data", "params"))
        .changed_behaviour("a callback has no `validation_data`", "pass the data to its constructor",
            members="validation_data"),
    changed_in("2.2", "callbacks").rule("batch-loss-is-mean", "keras.callbacks.Callback",
            own("on_batch_end(self, batch, logs=None):\nOwn.last = float(logs['loss'])",
                base="tf.keras.callbacks.Callback") + BUILT + "model.compile(tf.keras.optimizers.SGD(0.0), "
                "'mae')\n"
            "model.fit(np.zeros((2, 2)), np.arange(2.0), 1, verbose=0, shuffle=False, callbacks=[Own()])\n"
            "Own.last",
            1.0, since="1.14", silent=True, fine=("on_batch_end", "on_epoch_end"))
        .changed_behaviour("the loss in a batch's logs is the mean since the epoch began, and not that "
            "batch's,",
            "work the batch's loss out from two such means"),
    changed_in("2.2", "callbacks").rule("save-freq-samples", "keras.callbacks.ModelCheckpoint",
            "import os\n" + COMPILED + "save = tf.keras.callbacks.ModelCheckpoint('a.keras', save_freq=2)\n"
            "model.fit(np.ones((2, 2)), np.ones(2), verbose=0, callbacks=[save])\nos.path.exists('a.keras')",
            True,
            since="1.14", silent=True, fine=("save_freq=2", "save_freq='epoch'"))
        .changed_behaviour("`save_freq` counts batches, and not samples,",
            "divide it by the size of a batch"),
]
