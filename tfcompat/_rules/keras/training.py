"""Changes to what `compile` and `fit` do with losses, metrics and optimizers."""

from __future__ import annotations

from tfcompat._rules.keras.models import BUILT, COMPILED
from tfcompat._rules.keras.subclasses import own
from tfcompat._rules.platforms import between, since
from tfcompat._rules.records import IN_GRAPH, Rule
from tfcompat._rules.tables import Changes, changed_in, in_keras_3, in_release_notes, keras_2_source

trainer = in_keras_3("trainers/trainer")
compiling = in_keras_3("trainers/compile_utils")
in_2_11 = in_release_notes("2.11")

COMPILE, FIT = "keras.Model.compile", "keras.Model.fit"
OPTIMIZER = "keras.optimizers.Optimizer"
TWO_OUTPUTS = (
    "x, y = np.ones((1, 1)), np.zeros((1, 1))\nfirst = tf.keras.Input((1,))\n"
    "outputs = [tf.keras.layers.ReLU(name='a')(first), tf.keras.layers.ReLU(name='b')(first)]\n"
    "model = tf.keras.Model(first, outputs)\n"
)
ACCURACY = BUILT + "model.compile('sgd', 'mse', metrics=['accuracy'])\n"


def _first_step(optimizer: str) -> str:
    """The change of a bias whose gradient is 4."""
    return BUILT + f"model.compile({optimizer}, 'mse')\nmodel.train_on_batch(x, y)\nmodel.get_weights()[1]"


# fmt: off
RULES: list[Rule] = [
    trainer.rule("compiled-loss", "keras.Model.train_step",
            own("call(self, x):\nreturn x * 2",
                "train_step(self, data):\nself.compiled_loss(data[1], self(data[0]))\n"
                "self.compiled_metrics.update_state(data[1], self(data[0]))\n"
                "return {each.name: each.result() for each in self.metrics}", base="tf.keras.Model")
            + "model = Own()\nmodel.compile('sgd', 'mse', metrics=['mae'])\n"
            "sorted(model.fit(np.ones((1, 1)), np.zeros((1, 1)), verbose=0).history.items())",
            [["loss", [4.0]], ["mae", [2.0]]], since="2.2", silent=True)
        .changed_behaviour("`compiled_loss` and `compiled_metrics` log a wrong loss",
            "call `self.compute_loss`, and update each of `self.metrics` yourself"),
    trainer.rule("freeze-after-compile", COMPILE,
            COMPILED + "model.trainable = False\nmodel.train_on_batch(x, y)\nmodel.get_weights()[1]", [-0.04],
            since="1.15", silent=True, fine=("= False\n", "= False\nmodel.compile('sgd', 'mse')\n"))
        .changed_behaviour("a model trains what is trainable at its first step, and not at `compile`,",
            "call `tfcompat.shims.keras_2.keep_trainable(model)` after each `compile`"),
    in_keras_3("layers/layer").rule("thaw-inside-frozen", "keras.layers.Layer.trainable",
            BUILT + "model.trainable = False\nfor layer in model.layers:\n    layer.trainable = True\n"
            "len(tf.keras.Sequential([tf.keras.Input((2,)), model]).trainable_weights)", 0, since="1.15",
            silent=True, fine=("model.trainable = False", "model.trainable = True"))
        .changed_behaviour("a trainable layer is trained even inside a frozen model",
            "leave this line out to keep the old numbers"),
    compiling.rule("targets-of-one-output", FIT,
            "x = tf.keras.Input((1,))\nmodel = tf.keras.Model(x, tf.keras.layers.ReLU(name='a')(x))\n"
            "model.compile('sgd', 'mse')\n"
            "model.evaluate(np.ones((1, 1)), {'a': np.zeros((1, 1))}, verbose=0)", 1.0, since="1.15",
            fails=since("2.18", keras=3))
        .changed_behaviour("a model whose one output is not in a dict takes no dict of targets",
            "pass the targets themselves"),
    trainer.rule("evaluate-own-step", "keras.Model.test_step",
            own("test_step(self, data):\n"
                "return {each.name: each.result() for each in self.metrics} or {'a': 1.0}",
                base="tf.keras.Model") + "model = Own()\nmodel.compile()\n"
            "score = model.evaluate(np.ones((1, 1)), verbose=0)\nscore", 1.0, since="2.4", silent=True,
            fine=("verbose=0", "verbose=0, return_dict=True"))
        .changed_behaviour("`evaluate` gives one more number, for a metric 'loss' that each model has,",
            "pass `return_dict=True`, and read your own keys"),
    Changes(keras_2_source("engine/compile_utils"), since("2.0")).rule("keras-tensor-in-loss", COMPILE,
            IN_GRAPH + "x = tf.keras.Input((1,))\ndef loss(y_true, y_pred):\n    return y_pred * x\n"
            "model = tf.keras.Model(x, tf.keras.layers.ReLU()(x))\nmodel.compile('sgd', loss)\n"
            "model.evaluate(np.ones((1, 1)), np.ones((1, 1)), verbose=0)", 1.0, since="1.15",
            fine=("y_pred * x", "y_pred * y_true"))
        .changed_behaviour("a loss or metric may not use a tensor of the model",
            "make it an output, or call `self.add_loss` in a layer that is given it"),
    in_keras_3("metrics/reduction_metrics").rule("masked-scalar-metric", COMPILE,
            "def mean(y_true, y_pred):\n    return tf.reduce_mean(y_pred)\n"
            "table = tf.keras.layers.Embedding(2, 1, embeddings_initializer='ones', mask_zero=True)\n"
            "model = tf.keras.Sequential([table])\nmodel.compile('sgd', 'mse', metrics=[mean])\n"
            "model.evaluate(np.ones((1, 2)), np.ones((1, 2, 1)), verbose=0)[1]", 1.0, since="2.4",
            fails=since("2.21", keras=3), fine=("(y_pred)", "(y_pred, axis=-1)"))
        .changed_behaviour("a metric of a masked output may not give one number for the whole batch",
            "give a value for each step, and Keras leaves the masked ones out"),
    compiling.rule("metrics-per-output", COMPILE,
            TWO_OUTPUTS + "model.compile('sgd', 'mse', metrics=['mae'])\n"
            "sorted(model.fit(x, [y, y], verbose=0).history)", ["a_loss", "a_mae", "b_loss", "b_mae", "loss"],
            since="2.2")
        .changed_behaviour("a list of metrics has one entry for each output, and is not repeated for all,",
            "give a list of lists, or a dict by the outputs' names"),
    compiling.rule("loss-per-output", COMPILE,
            TWO_OUTPUTS + "model.compile('sgd', 'mse', loss_weights=[1.0, 2.0])\n"
            "model.evaluate(x, [y, y], verbose=0)[0]", 3.0, since="1.15",
            fails=between("2.16", "2.16", keras=3) | since("2.18", keras=3))
        .changed_behaviour("`loss_weights` needs as many losses as it has weights",
            "repeat the loss in a list"),
    in_keras_3("losses/loss").rule("loss-integer-labels", "keras.losses.Loss",
            own("call(self, y_true, y_pred):\nreturn tf.one_hot(y_true, 2) * y_pred",
            base="tf.keras.losses.Loss")
            + "Own()(tf.constant([1]), tf.ones(1))", 0.5, since="1.15")
        .changed_behaviour("a loss is given its integer labels as floats", "cast them back with `tf.cast`"),
    in_keras_3("losses/loss").rule("loss-plain-labels", "keras.losses.Loss",
            "tf.keras.losses.MeanSquaredError()([0, 1], tf.ones((1, 2)))", 0.5, since="1.15")
        .changed_behaviour("a loss does not make a tensor of labels that are a number or a list",
            "pass a tensor"),
    in_keras_3("metrics/reduction_metrics").rule("update-state-result", "keras.metrics.Metric.update_state",
            "mean = tf.keras.metrics.Mean()\ntf.group([mean.update_state(2.0)])\n"
            "[float(mean.update_state(2.0).numpy())]", [2.0], since="2.0",
            fine=("tf.group([mean.update_state(2.0)])\n[float(mean.update_state(2.0).numpy())]",
            "mean.update_state(2.0)\n[float(mean.result())]"))
        .changed_behaviour("`update_state` returns None, and not an op",
            "call it as a statement, which a `tf.function` runs in order"),
    in_keras_3("optimizers/base_optimizer").rule("optimizer-rate-ahead", OPTIMIZER + ".learning_rate",
            "schedule = tf.keras.optimizers.schedules.ExponentialDecay(1.0, 1, 0.5)\n"
            "optimizer = tf.keras.optimizers.SGD(schedule)\n"
            "optimizer.apply_gradients([(tf.ones(()), tf.Variable(1.0))])\nfloat(optimizer.learning_rate)",
            1.0, since="2.11", silent=True,
            fine=("optimizer.learning_rate", "schedule(optimizer.iterations - 1)"))
        .changed_behaviour("under a schedule, `learning_rate` is that of the next step, and not of the last,",
            "call the schedule with `optimizer.iterations - 1`"),
    in_keras_3("optimizers/base_optimizer").rule("optimizer-base-rate", OPTIMIZER,
            own("__init__(self, learning_rate=0.5, **kwargs):\nsuper().__init__(name='own', **kwargs)",
                base="tf.keras.optimizers.Optimizer") + "Own().name", "own", since="2.11",
            fine=("(name=", "(learning_rate=learning_rate, name="))
        .changed_behaviour("the base class of optimizers needs `learning_rate`, before the name,",
            "pass both by keyword"),
    in_keras_3("optimizers/base_optimizer").rule("optimizer-name", OPTIMIZER,
            "optimizer = tf.keras.optimizers.Adam()\noptimizer.name == 'Adam'", True, since="2.11",
            silent=True, fine=("optimizer.name", "type(optimizer).__name__"))
        .changed_behaviour("the `name` of an optimizer is in lower case", "compare the name of its class"),
    compiling.rule("loss-for-each-output", COMPILE,
            TWO_OUTPUTS + "model.compile('sgd', {'a': 'mse'})\nmodel.evaluate(x, {'a': y}, verbose=0)[0]",
            1.0,
            since="2.4", fine=("{'a': 'mse'})\nmodel.evaluate(x, {'a': y}",
            "['mse'] * 2)\nmodel.evaluate(x, [y, y]"))
        .changed_behaviour("a dict of losses may not leave an output out",
            "train a model that has only the outputs with a loss"),
    compiling.rule("metric-function-labels", COMPILE,
            "def hits(y_true, y_pred):\n    return tf.reduce_sum(y_true * y_pred)\n" + BUILT
            + "model.compile('sgd', 'mse', metrics=[hits])\n"
            "model.evaluate(np.ones((2, 2)), np.ones(2, 'float32'), verbose=0)[1]", 4.0, since="2.4",
            silent=True,
            fine=("y_true * y_pred", "tf.cast(tf.reshape(y_true, (-1, 1)), 'float32') * y_pred"))
        .changed_behaviour("a metric of your own gets the labels as they are, and not as floats with the "
            "predictions' number of axes,", "cast and reshape `y_true` there"),
    Changes(keras_2_source("utils/losses_utils"), since("2.11")).rule("masked-loss-mean", COMPILE,
            "model = tf.keras.Sequential([tf.keras.Input((2, 1)), tf.keras.layers.Masking()])\n"
            "model.compile('sgd', 'mse')\n"
            "model.evaluate(np.array([[[1.0], [0.0]]]), np.zeros((1, 2, 1)), verbose=0)", 0.5, since="2.4",
            silent=True, fine=("Masking", "ReLU"))
        .changed_behaviour("a loss over masked steps is divided by the steps that count, and not by all,",
            "expect larger losses and gradients where sequences are padded"),
    trainer.rule("compile-v1-optimizer", COMPILE,
            BUILT + "model.compile(tf.compat.v1.train.AdamOptimizer(), 'mse')\n"
            "model.evaluate(x, y, verbose=0)",
            4.0, since="2.4", fine=("compat.v1.train.AdamOptimizer", "keras.optimizers.Adam"))
        .changed_behaviour("`compile` takes no optimizer of `tf.compat.v1.train`",
            "use one of `tf.keras.optimizers`"),
    in_keras_3("optimizers/base_optimizer").rule("learning-rate-variable", OPTIMIZER,
            "tf.keras.optimizers.SGD(tf.Variable(0.5)).get_config()['learning_rate']", 0.5, since="1.15",
            fine=("tf.Variable(0.5)", "0.5"))
        .changed_behaviour("a learning rate may not be a `tf.Variable`, a tensor or a NumPy float32",
            "pass a float, and assign to `optimizer.learning_rate` to change it"),
    trainer.rule("metrics-names", "keras.Model.metrics_names",
            ACCURACY + "model.evaluate(x, y, verbose=0)\nmodel.metrics_names", ["loss", "accuracy"],
            since="2.0",
            silent=True, fine=("verbose=0)\nmodel.metrics_names", "verbose=0, return_dict=True)\nNone"))
        .changed_behaviour("`metrics_names` holds 'compile_metrics' in the place of the metrics' names",
            "pass `return_dict=True` to `evaluate`"),
    trainer.rule("added-loss-mean", COMPILE,
            own("call(self, x):\nself.add_loss(tf.reduce_mean(x))\nreturn x", base="tf.keras.Model")
            + "model = Own()\nmodel.compile('sgd')\n"
            "model.evaluate(np.eye(3, 1)[::-1], batch_size=2, verbose=0)",
            0.5, since="2.2", silent=True, fine=("evaluate(", "predict("))
        .changed_behaviour("a loss from `add_loss` alone is logged as a mean of samples, not of batches,",
            "expect another logged loss if the last batch is shorter"),

    in_2_11.rule("shared-optimizer", OPTIMIZER + ".apply_gradients",
            "optimizer, first, second = tf.keras.optimizers.Adam(0.1), tf.Variable(1.0), tf.Variable(1.0)\n"
            "optimizer.apply_gradients([(tf.ones(()), first)])\n"
            "optimizer.apply_gradients([(tf.ones(()), second)])\nsecond", 0.92559, since="1.14",
            fine=("1.0)\noptimizer.apply", "1.0)\noptimizer.build([first, second])\noptimizer.apply"))
        .changed_behaviour("an optimizer updates only the variables of its first step",
            "make one for each model and each `compile`, or first call its `build` with all the variables"),
    in_2_11.rule("optimizer-subclass", OPTIMIZER,
            own("_create_slots(self, variables):\npass",
                "_resource_apply_dense(self, gradient, variable):\nreturn variable.assign_sub(gradient)",
                "get_config(self):\nreturn {}", base="tf.keras.optimizers.Optimizer")
            + "weight = tf.Variable(1.0)\nOwn(name='own').apply_gradients([(tf.ones(()), weight)])\nweight",
            0.0,
            since="1.15", fine=("_resource_apply_dense(self, gradient, variable)",
                "__init__(self, name):\n        super().__init__(1.0, name=name)\n"
                "    def update_step(self, gradient, variable, rate)"),
            also=("tf.keras.optimizers.SGD()._set_hyper",))
        .changed_behaviour("an optimizer's step is its `update_step`, and nothing calls this method,",
            "write `build` and `update_step`"),
    in_2_11.rule("optimizer-schedule-attribute", OPTIMIZER + ".{learning_rate,lr}",
            "schedule = tf.keras.optimizers.schedules.ExponentialDecay(0.5, 1, 0.5)\n"
            "tf.keras.optimizers.SGD(schedule).learning_rate.decay_steps", 1, since="1.14",
            fine=("tf.keras.optimizers.SGD(schedule).learning_rate", "schedule"))
        .changed_behaviour("the `learning_rate` of an optimizer is the present rate, and not the schedule,",
            "keep the schedule, and read that", members="initial_learning_rate decay_steps decay_rate"),
    in_2_11.rule("optimizer-schedule-call", OPTIMIZER + ".{learning_rate,lr}",
            "schedule = tf.keras.optimizers.schedules.ExponentialDecay(0.5, 1, 0.5)\n"
            "tf.keras.optimizers.SGD(schedule).learning_rate(1)", 0.25, since="1.14",
            fine=("learning_rate(1)", "learning_rate"))
        .rejected_call("`learning_rate` is the present rate, and not the schedule; keep the schedule and "
            "call that"),

    trainer.rule("compile-metric-object", COMPILE,
            BUILT + "model.compile('sgd', 'mse', metrics=tf.keras.metrics.MeanAbsoluteError())\n"
            "model.evaluate(x, y, verbose=0)", [4.0, 2.0], since="2.2")
        .changed_behaviour("`compile` takes no metric by itself", "put it in a list"),
    trainer.rule("evaluate-without-loss", COMPILE,
            BUILT + "model.compile(metrics=['mae'])\nmodel.evaluate(x, y, verbose=0)", [0.0, 2.0],
            since="2.4",
            fine=("compile(", "compile(loss='mse', "))
        .changed_behaviour("`evaluate` refuses a model that has no loss", "give `compile` one"),
    compiling.rule("evaluate-order", COMPILE,
            TWO_OUTPUTS.replace("'a'",
            "'c'") + "model.compile('sgd', ['mse'] * 2, metrics={'c': 'mae', 'b': 'mae'})\n"
            "model.evaluate(x, [y, y - 1], verbose=0)[-2:]", [1.0, 2.0], since="2.2", silent=True,
            fine=("verbose=0)[-2:]", "verbose=0, return_dict=True)['c_mae']"))
        .changed_behaviour("`evaluate` sorts the metrics of several outputs by their names",
            "pass `return_dict=True`"),
    trainer.rule("step-loss-not-logged", "keras.Model.train_step",
            own("call(self, x):\nreturn x * 2", "train_step(self, data):\n"
                "self.compute_loss(y=data[1], y_pred=self(data[0]))\n"
                "return {each.name: each.result() for each in self.metrics}", base="tf.keras.Model")
            + "model = Own()\nmodel.compile('sgd', 'mse')\n"
            "model.fit(np.ones((1, 1)), np.zeros((1, 1)), verbose=0).history['loss']", [4.0], since="2.8",
            silent=True)
        .changed_behaviour("a step of your own logs a loss of 0 unless it updates the metric named 'loss'",
            "call `update_state` on that one of `self.metrics`"),
    in_keras_3("losses/loss").rule("loss-class-labels", "keras.losses.Loss",
            own("call(self, y_true, y_pred):\nreturn tf.reduce_sum(y_true * y_pred)",
            base="tf.keras.losses.Loss")
            + BUILT + "model.compile('sgd', Own())\nmodel.evaluate(np.ones((2, 2)), np.ones(2), verbose=0)",
            4.0,
            since="2.4", silent=True, fine=("y_true * ", "tf.reshape(y_true, (-1, 1)) * "))
        .changed_behaviour("labels with one axis reach a loss class without a second, and may be broadcast,",
            "reshape `y_true` in `call`"),
    in_keras_3("losses/loss").rule("loss-default-auto", "keras.losses.Loss",
            own("__init__(self, reduction='auto'):\nsuper().__init__(reduction=reduction)",
                "call(self, y_true, y_pred):\nreturn y_pred", base="tf.keras.losses.Loss")
            + "Own()(tf.ones(2), tf.ones(2))", 1.0, since="1.15")
        .changed_behaviour("a loss refuses the reduction 'auto'", "write 'sum_over_batch_size'"),

    in_2_11.rule("optimizer-private-attribute", OPTIMIZER,
            "tf.keras.optimizers.SGD(0.5)._decayed_lr(tf.float32)", 0.5, since="1.14",
            fine=("_decayed_lr(tf.float32)", "learning_rate"))
        .changed_behaviour("an optimizer lacks this attribute",
            "`learning_rate` is the present rate, and the other settings are plain attributes",
            members="_decayed_lr _set_hyper _get_hyper _serialize_hyperparameter _initial_decay "
            "_hyper decay"),
    in_2_11.rule("optimizer-setting-variable", OPTIMIZER,
            "optimizer = tf.keras.optimizers.SGD(momentum=0.9)\noptimizer.momentum.assign(0.5)\n"
            "optimizer.get_config()['momentum']", 0.5, since="1.14", fine=(".assign(0.5)", " = 0.5"))
        .changed_behaviour("the settings of an optimizer, but for its rate, are numbers and not variables",
            "a new value has no effect on a step that is traced already, so compile again after you set it",
            members="momentum beta_1 beta_2 rho"),
    in_keras_3("optimizers/base_optimizer").in_keras_2("optimizers/optimizer").rule("optimizer-has-lr",
            OPTIMIZER, "optimizer = tf.keras.optimizers.SGD(0.5)\nif not hasattr(optimizer, 'lr'):\n"
            "    raise ValueError('Optimizer must have a \"lr\" attribute.')\noptimizer.lr", 0.5)
        .changed_behaviour("an optimizer has no `lr`, so this test refuses them all,",
            "test for 'learning_rate'"),
    in_2_11.rule("schedule-step-integer", "keras.optimizers.schedules.LearningRateSchedule",
            own("__call__(self, step):\nreturn tf.math.rsqrt(step + 4)",
                base="tf.keras.optimizers.schedules.LearningRateSchedule")
            + "weight = tf.Variable(1.0)\n"
            "tf.keras.optimizers.SGD(Own()).apply_gradients([(tf.ones(()), weight)])\n"
            "weight", 0.5, since="1.15", also=("tf.function(tf.math.rsqrt)(tf.ones((), tf.int64))",))
        .changed_behaviour("a schedule is given its step as an integer, and not as a float,",
            "cast it with `tf.cast`"),
    in_keras_3("optimizers/base_optimizer").rule("update-step-rate", OPTIMIZER + ".update_step",
            own("update_step(self, gradient, variable):\nvariable.assign_sub(gradient)",
                base="tf.keras.optimizers.SGD")
            + "weight = tf.Variable(1.0)\nOwn().apply_gradients([(tf.ones(()), weight)])\nweight", 0.0,
            since="2.11", fine=("gradient, variable)", "gradient, variable, learning_rate)"))
        .changed_behaviour("`update_step` is given the learning rate too",
            "add that parameter, and pass `learning_rate` to the constructor of the base class"),

    in_2_11.rule("named-rmsprop", COMPILE,
            BUILT + "model.compile('rmsprop', 'mse')\nmodel.train_on_batch(x * 0, y + 1e-4)\n"
            "model.get_weights()[1] * 1000", [3.1573], since="1.14", silent=True, fine=("rmsprop", "adam"))
        .changed_behaviour("'rmsprop', which is the default, and 'nadam' take other steps",
            "expect other losses, above all where gradients are small"),
    changed_in("2.3", "optimizers/legacy/adagrad").rule("named-adagrad", COMPILE,
            _first_step("'adagrad'") + " * 1000", [-1.0], since="1.14", silent=True, fine=("adagrad", "adam"))
        .changed_behaviour("'adagrad' starts its sums at 0.1, and not at 0,",
            "pass `Adagrad(initial_accumulator_value=0.0)`"),
    in_release_notes("1.14").rule("named-optimizer-rate", COMPILE, _first_step("'adamax'"), [-0.0010526],
            since="1.13", silent=True, fine=("adamax", "adam"))
        .changed_behaviour("'adadelta', 'adagrad', 'adamax' and 'nadam' have the learning rate 0.001",
            "pass an optimizer with the old rate: 1.0, 0.01, 0.002 and 0.002 in that order"),
    changed_in("2.2", "optimizers/legacy/optimizer_v2").rule("fit-clips", COMPILE,
            _first_step("tf.keras.optimizers.SGD(1.0, clipvalue=0.5)"), [-4.0], since="2.0",
            silent=between("1.12", "1.15") | since("2.2"), fine=(", clipvalue=0.5", ""))
        .changed_behaviour("`fit` clips by the optimizer's `clipnorm` or `clipvalue`, which 2.0 and 2.1 "
            "ignored,",
            "leave that argument out to keep the old numbers"),
    changed_in("1.14", "losses").rule("hinge-labels", COMPILE,
            BUILT + "model.compile('sgd', 'hinge')\nmodel.evaluate(x, y, verbose=0)", 1.0, since="1.13",
            silent=True, fine=("hinge", "mse"))
        .changed_behaviour("a hinge loss turns labels of 0 into -1",
            "labels of -1 and 1 give the old numbers"),
    changed_in("1.14", "utils/losses_utils").rule("weighted-loss-sum", FIT,
            BUILT + "model.compile('sgd', 'mae')\n"
            "model.fit(x, y, sample_weight=np.array([2.0]), verbose=0).history['loss']", [2.0], since="1.13",
            silent=True, fine=(" sample_weight=np.array([2.0]),", ""))
        .changed_behaviour("a weighted loss is divided by the number of samples, and not by their weights,",
            "scale the weights to a mean of 1"),
    changed_in("2.4", "backend").rule("logits-of-activation", COMPILE,
            "model = tf.keras.Sequential([tf.keras.layers.Dense(1, 'sigmoid', kernel_initializer='zeros')])\n"
            "model.compile('sgd', tf.keras.losses.BinaryCrossentropy(from_logits=True))\n"
            "model.evaluate(np.ones((1, 1)), np.ones((1, 1)), verbose=0)", 0.47408, since="1.15", silent=True,
            fine=("True", "False"))
        .changed_behaviour("`from_logits=True` reaches behind a last softmax or sigmoid, and does not apply "
            "it twice,",
            "expect other losses; the new ones are what was meant"),
]
