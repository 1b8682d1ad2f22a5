"""How Keras 3 treats subclasses of its layers, and calls of any layer."""

from __future__ import annotations

from tfcompat._rules.platforms import TF_2, between, since
from tfcompat._rules.records import UNKNOWN, Converter, Rule
from tfcompat._rules.tables import Changes, in_guide, in_keras_3, is_a, keras_2_source, passes

layer = in_keras_3("layers/layer")
functional = in_keras_3("models/functional")
recurrent = in_keras_3("layers/rnn/rnn")
attention = in_keras_3("layers/attention/attention")
lambdas = Changes(keras_2_source("layers/core/lambda_layer"), since("2.1"))

LAYER = "keras.layers.Layer"
CALL = LAYER + ".call"
ADD_WEIGHT = "keras.{layers.,}Layer.add_weight {keras.,}metrics.Metric.add_weight"
WEIGHT = "tf.keras.layers.Layer().add_weight({}, initializer='ones').numpy()"
PAIR = "[tf.ones(1), tf.zeros(1)]"
MASKED = "steps = tf.keras.Input((1, 1))\nmasked = tf.keras.layers.Masking()(steps)\n"
EVALUATED = (
    "model = tf.keras.Sequential([tf.keras.layers.InputLayer((1,)), Own()])\nmodel.compile('sgd', 'mse')\n"
    "model.evaluate(np.ones((1, 1)), np.ones((1, 1)), verbose=0)"
)

# A model with no `build` of its own, so that Keras 3 traces it in order to build the layer.
NESTED = (
    "class Outer(tf.keras.Model):\n    def __init__(self):\n        super().__init__()\n"
    "        self.part = Own()\n    def call(self, x):\n        return self.part(x)\nOuter()(tf.ones((1, 1)))"
)


def own(*methods: str, base: str = "tf.keras.layers.Layer") -> str:
    """The class ``Own``. Each method is its head without ``def``, and then its lines."""
    return f"class Own({base}):\n" + "".join(
        "    def " + each.replace("\n", "\n        ") + "\n" for each in methods
    )


def _normalizing(call: str) -> str:
    """A model with two batch normalizations, whose results show whether they train."""
    parts = "self.a, self.b = tf.keras.layers.BatchNormalization(), tf.keras.layers.BatchNormalization()"
    return own(f"__init__(self):\nsuper().__init__()\n{parts}", call, base="tf.keras.Model")


def _cell(size: str, *methods: str) -> str:
    start = f"__init__(self):\nsuper().__init__()\nself.state_size = {size}"
    step = "call(self, x, states):\nreturn x + states[0], [x]"
    return own(start, step, *methods) + "tf.keras.layers.RNN(Own())(tf.ones((1, 1, 1)))"


def holding(value: str, base: str = "tf.keras.layers.Layer") -> str:
    return own(f"__init__(self):\nsuper().__init__()\nself.part = {value}", base=base)


# fmt: off
RULES: list[Rule] = [
    layer.rule("positional-training", CALL,
            own("call(self, x, training=None):\nreturn x * 2 if training else x") + "Own()(tf.ones(1), True)",
            [2.0])
        .changed_behaviour("a layer takes only tensors as positional arguments",
            "pass `training` and other plain values by keyword"),
    layer.rule("required-training", CALL,
            own("call(self, x, training):\nreturn x * 2 if training else x") + "Own()(tf.ones(1))", [1.0],
            since="2.4")
        .changed_behaviour("Keras does not fill in a `training` or `mask` that has no default",
            "give it the default None"),
    layer.rule("training-in-kwargs", CALL,
            own("call(self, x, **kwargs):\nreturn x * 2 if kwargs.get('training') else x")
            + "tf.keras.Sequential([Own()])(tf.ones(1), training=True)", [2.0], since="1.15", silent=True,
            fine=("**kwargs):\n        return x * 2 if kwargs.get('training')",
            "training=None):\n        return x"
                " * 2 if training"))
        .changed_behaviour("`training` is not passed to a `call` that only has `**kwargs`",
            "name `training=None` among its parameters"),
    layer.rule("call-without-inputs", CALL,
            own("call(self, *args):\nreturn super().call(*args)", base="tf.keras.layers.Dense")
            + "Own(1)(tf.ones((1, 2))).shape", [1, 1], since="2.4",
            fine=("*args", "x"))
        .changed_behaviour("a layer whose `call` takes its input in `*args` is built without a shape",
            "give the input a parameter of its own"),
    functional.rule("training-in-functional", CALL,
            "x = tf.keras.Input((99,))\n"
            "model = tf.keras.Model(x, tf.keras.layers.Dropout(0.5)(x, training=True))\n"
            "model.predict(np.ones((1, 99)), verbose=0).max()", 2.0, since="1.15", silent=True,
            fine=(", training=True", ""))
        .changed_behaviour("`fit` and `predict` override a `training` that is fixed in a functional model",
            "pass it in the `call` of a layer of your own that wraps this one"),
    layer.rule("mixed-argument", CALL,
            own("call(self, x, parts=None):\nreturn x") + "Own()(tf.ones(1), parts=[tf.ones(1), 2])", [1.0],
            fine=(", 2]", ", tf.constant(2)]"))
        .changed_behaviour("a list that is passed to a layer may not mix tensors with plain values",
            "pass the plain values by keywords of their own"),
    layer.rule("mask-list", CALL,
            own("call(self, inputs, mask=None):\nreturn inputs[0] if mask is None else inputs[1]")
            + f"Own()({PAIR})", [1.0], since="1.14", silent=True)
        .changed_behaviour("the `mask` of several inputs that have none is a list of None, and not None,",
            "test each of its items"),
    layer.rule("mask-several-arguments", CALL,
            own("call(self, x, y, mask=None):\nreturn x if mask is None else x * 2") + MASKED
            + "tf.keras.Model(steps, Own()(masked, masked))(tf.ones((1, 1, 1)))", [[[2.0]]], since="1.15",
            silent=True, fine=("(masked, masked)", "(masked, masked, mask=masked._keras_mask)"))
        .changed_behaviour("a layer that takes several tensors is not given `mask`",
            "name a parameter `x_mask` for the mask of the parameter `x`"),
    in_keras_3("layers/attention/multi_head_attention").rule("attention-mask-positional",
            "keras.layers.MultiHeadAttention",
            "x = tf.reshape(tf.range(4.0), (1, 2, 2))\n"
            "tf.keras.layers.MultiHeadAttention(1, 2, kernel_initializer='ones')(x, x, x, "
            "tf.eye(2)[None] > 0)"
            "[0, 0]", [2.0, 2.0], since="2.4", fails=between("2.16", "2.17", keras=3),
            silent=since("2.18", keras=3))
        .changed_behaviour("the fourth argument of `MultiHeadAttention` is not `attention_mask`",
            "pass `attention_mask` by keyword"),
    attention.rule("attention-causal", "keras.layers.{,Additive}Attention",
            "tf.keras.layers.Attention(causal=True)([tf.constant([[[1.0], [2.0]]])] * 2)[0, 0]", [1.0],
            since="1.14")
        .removed_keyword("causal", droppable=(False,), advice="pass `use_causal_mask=True` to each call"),
    in_guide("removed-features").rule("rnn-constants", "keras.layers.RNN",
            own("call(self, x, states, constants=None):\nreturn x, [x]") + "Own.state_size = 1\n"
            "tf.keras.layers.RNN(Own())(tf.ones((1, 2, 1)), constants=[tf.ones((1, 1))])", [[1.0]],
            since="1.15",
            fine=(", constants=[tf.ones((1, 1))]", ""))
        .changed_behaviour("a recurrent layer takes no `constants`", "pass them as further states"),
    recurrent.rule("rnn-state-in-list", "keras.layers.RNN",
            "tf.keras.layers.GRU(2, reset_after=True, recurrent_activation='sigmoid')"
            "([tf.ones((1, 3, 2)), tf.ones((1, 2))]).shape", [1, 2], since="1.15",
            fine=("[tf.ones((1, 3, 2)), tf.ones((1, 2))]",
            "tf.ones((1, 3, 2)), initial_state=tf.ones((1, 2))"))
        .changed_behaviour("a recurrent layer does not take its initial state in a list with its input",
            "pass it as `initial_state`"),
    in_guide("tf-autograph").rule("autograph-in-call", CALL,
            own("call(self, x):\nif tf.reduce_sum(x) > 0:\n    return x * 3\nreturn x") + EVALUATED, 4.0,
            since="2.1", also=("tf.function(lambda x: 1 if x else 0, autograph=False)(tf.constant(True))",))
        .changed_behaviour("Python's control flow cannot take a tensor in code that Keras traces",
            "use `tf.cond` or `tf.while_loop`, or decorate the function with "
            "`tfcompat.shims.keras_2.autograph`"),
    Changes(keras_2_source("engine/base_layer"), TF_2).rule("layer-autocast", LAYER,
            "tf.keras.layers.Dense(1)(tf.ones((1, 1), tf.float64)).dtype.name", "float64", silent=True,
            fine=("Dense(1)", "Dense(1, dtype='float64')"))
        .changed_behaviour("a layer casts float64 input to float32",
            "give the layer `dtype='float64'`, or call `tf.keras.backend.set_floatx('float64')`"),

    in_guide("tensorflow-variables-tracking").rule("untracked-variable", LAYER,
            holding("tf.Variable(1.0)") + "len(Own().trainable_weights)", 1, since="1.14", silent=True)
        .changed_behaviour("a layer does not count a `tf.Variable` among its weights, so does not train or "
            "save it,",
            "use `self.add_weight` or `keras.Variable`"),
    layer.rule("untracked-module", LAYER,
            "class Part(tf.Module):\n    def __init__(self):\n        self.weight = tf.Variable(1.0)\n"
            + holding("Part()") + "len(Own().trainable_weights)", 1, since="2.5", silent=True,
            fine=("self.part = Part()", "self.part = tf.keras.layers.Dense(1)"))
        .changed_behaviour("a layer does not count the variables of a `tf.Module` among its weights",
            "make the module a layer"),
    layer.rule("layer-in-module", "Module",
            holding("tf.keras.layers.Dense(1)",
            "tf.Module") + "module = Own()\nmodule.part(tf.ones((1, 1)))\n"
            "len(module.trainable_variables)", 2, since="1.15", silent=True,
            fine=("tf.Module", "tf.keras.layers.Layer"))
        .changed_behaviour("a `tf.Module` does not count the weights of a Keras layer among its variables",
            "extend `tf.keras.layers.Layer` or `tf.keras.Model`"),
    in_guide("state-building-issues").rule("state-in-call", CALL,
            own("call(self, x):\nself.part = tf.keras.layers.ReLU()\n"
            "return self.part(x)") + "Own()(tf.ones(1))",
            [1.0], fine=("self.part", "part"))
        .changed_behaviour("a layer that is built takes no new weights or layers",
            "make them in `__init__` or `build`"),
    in_keras_3("backend/tensorflow/core").rule("function-freezes-weights", CALL,
            "class Own(tf.keras.layers.Layer):\n    def __init__(self):\n        super().__init__()\n"
            "        self.part = tf.keras.layers.Dense(1, kernel_initializer='ones')\n"
            "    @tf.function\n    def call(self, x):\n        return self.part(x)\n"
            "layer = Own()\nlayer(tf.ones((1, 1)))\nlayer.part.kernel.assign([[2.0]])\n"
            "layer(tf.ones((1, 1)))", [[2.0]], since="2.0", silent=True)
        .changed_behaviour("a `tf.function` that runs while a layer is built keeps the first values "
            "of its weights, whatever is loaded or trained later,",
            "leave the decorator out, as Keras traces `call` itself"),
    recurrent.rule("call-parameter-names", CALL,
            own("call(self, inputs, initial_state=None, mask=None, training=None):\n"
                "return super().call(inputs, initial_state=initial_state) * 0", base="tf.keras.layers.GRU")
            + "Own(1)(tf.ones((1, 1, 1)))", [[0.0]], since="2.0")
        .changed_behaviour("the `call` of a subclass must name its inputs as the class that it extends does",
            "rename or add those parameters"),
    layer.rule("plain-input", CALL, "tf.keras.layers.ReLU()(2.0)", 2.0, since="1.15")
        .changed_behaviour("a layer takes no number or text of Python as its input", "pass a tensor"),
    layer.rule("autocast-all-arguments", CALL,
            own("call(self, x, exact):\nreturn tf.constant(exact.dtype.size)")
            + "Own()(tf.ones(1), tf.ones(1, tf.float64))", 8, since="2.0", silent=True,
            fine=("Own()(", "Own(dtype='float64')("))
        .changed_behaviour("a layer casts all its arguments to its own type, and not only the first,",
            "make it with `autocast=False`"),
    layer.rule("state-after-build", LAYER,
            own("call(self, x):\nreturn x") + "layer = Own()\nlayer(tf.ones(1))\n"
            "layer.head = tf.keras.layers.ReLU()\nlayer.head(tf.ones(1))", [1.0],
            fine=("layer(tf.ones(1))\n", ""))
        .changed_behaviour("a layer that was built or called takes no new layers, metrics or weights",
            "add them before that, or put them in a new model"),
    in_keras_3("layers/regularization/dropout").rule("training-tensor", CALL,
            own("call(self, x, training=False):\nreturn super().call(x, tf.logical_and(training, True))",
                base="tf.keras.layers.Dropout") + "tf.function(Own(0.5))(tf.ones(1), training=False)", [1.0],
            since="2.0", fine=("tf.logical_and(training, True)", "training and True"))
        .changed_behaviour("in a graph, a layer refuses a tensor as `training`", "pass a Python bool"),
    in_keras_3("layers/normalization/batch_normalization").rule("normalization-axis-list",
            "keras.layers.BatchNormalization",
            "layer = tf.keras.layers.BatchNormalization()\nlayer(tf.ones((1, 2)))\nlayer.axis[0]", 1,
            fine=("layer.axis[0]", "layer.axis"))
        .changed_behaviour("the `axis` of a built `BatchNormalization` is the number given, and no list,",
            "read `axis`, which may be negative"),
    recurrent.rule("reset-states-values", "keras.layers.RNN.reset_states",
            "model = tf.keras.Sequential([tf.keras.Input((1, 1), 1),\n"
            "    tf.keras.layers.SimpleRNN(1, stateful=True)])\n"
            "model.layers[0].reset_states(np.ones((1, 1)))\nmodel.layers[0].states[0]", [[1.0]], since="2.0",
            fine=("reset_states(", "states[0].assign("))
        .changed_behaviour("`reset_states` takes no values", "`assign` each of the layer's `states`"),
    layer.rule("reserved-attribute", LAYER,
            own("__init__(self):\nsuper().__init__()\nself.path = 'a'") + "layer = Own()\nlayer.path", "a",
            also=("tf.keras.layers.Dense(1).kernel = 1\nNone",),
            fine=("path", "folder"))
        .changed_behaviour("this attribute cannot be assigned",
            "give yours another name, or call `assign` on the weight"),
    layer.rule("layer-private-name", LAYER, "layer = tf.keras.layers.ReLU()\nlayer._name = 'new'\nlayer.name",
            "new",
            silent=True)
        .changed_behaviour("assigning `_name` does not rename a layer", "assign `name`"),
    layer.rule("model-build", "keras.Model.build",
            own("__init__(self):\nsuper().__init__()\nself.part = tf.keras.layers.Dense(1)",
                "call(self, x):\nreturn self.part(x)", base="tf.keras.Model")
            + "model = Own()\nmodel.build((None, 2))\nlen(model.weights)", 2, since="1.14", silent=True,
            fine=("model.build((None, 2))", "model(tf.ones((1, 2)))"))
        .changed_behaviour("`build` does not make the weights of a subclass's layers",
            "call the model on a batch, or on `tf.keras.Input(shape)`"),
    layer.rule("add-weight-shape-integer", ADD_WEIGHT, WEIGHT.format("name='w', shape=2"), [1.0, 1.0],
            since="1.14", only_if=is_a("shape", int))
        .rejected_call("`shape` must be a tuple", convert=Converter(lambda size: (size,), "({},)")),
    layer.rule("weight-shape-computed", ADD_WEIGHT, WEIGHT.format("name='w', shape=len('ab')"), [1.0, 1.0],
            since="1.14")
        .changed_behaviour("the shape of a weight may not be a bare integer",
            "make it a tuple, such as `(size,)`"),
    layer.rule("add-weight-name-slash", ADD_WEIGHT, WEIGHT.format("name='a/w', shape=(1,)"), [1.0],
            only_if=passes("name", lambda name: isinstance(name, str) and "/" in name), fine=("a/w", "a_w"))
        .rejected_call("a name cannot hold a slash"),
    layer.rule("add-weight-synchronization", ADD_WEIGHT,
            WEIGHT.format("name='w', shape=(1,), synchronization=tf.VariableSynchronization.AUTO"), [1.0],
            fine=(", synchronization=tf.VariableSynchronization.AUTO", ""))
        .removed_keyword("synchronization", advice="`aggregation` alone says how replicas are combined"),

    in_guide("removed-features").rule("symbolic-add-loss", "keras.Model.add_loss",
            "x = tf.keras.Input((1,))\nmodel = tf.keras.Model(x, x * 2)\nmodel.add_loss(x[0, 0])\n"
            "model.compile('sgd')\nmodel.evaluate(np.ones((1, 1)), verbose=0)", 1.0, since="2.4",
            fine=("model.add_loss(x[0, 0])\nmodel.compile('sgd')\nmodel.evaluate", "model.predict"))
        .changed_behaviour("`add_loss` refuses the tensors of a functional model",
            "call `self.add_loss` in the `call` of a layer that takes those tensors"),
    layer.rule("add-loss-callable", LAYER + ".add_loss",
            own("build(self, shape):\nself.add_loss(lambda: tf.ones(()))",
            "call(self, x):\nreturn x") + EVALUATED,
            1.0, since="1.15",
            fine=("self.add_loss(lambda: tf.ones(()))", "self.add_weight(shape=(), regularizer='l2')"))
        .changed_behaviour("`add_loss` takes no function",
            "give the weight a `regularizer`, or add the loss in `call`"),
    layer.rule("add-loss-number", LAYER + ".add_loss",
            own("call(self, x):\nself.add_loss(0.5)\nreturn x") + EVALUATED, 0.5, since="2.2")
        .changed_behaviour("`add_loss` takes no Python number", "pass it through `tf.convert_to_tensor`"),
    layer.rule("add-loss-inputs", LAYER + ".add_loss",
            own("call(self, x):\nself.add_loss(tf.reduce_sum(x), inputs=True)\nreturn x") + EVALUATED, 1.0,
            since="1.15")
        .removed_keyword("inputs", droppable=(UNKNOWN,)),

    lambdas.rule("variable-in-lambda", "keras.layers.Lambda",
            "x = tf.keras.Input((1,))\n"
            "y = tf.keras.layers.Lambda(lambda x: x * tf.keras.backend.variable(2.0))(x)\n"
            "tf.keras.Model(x, y).predict(np.ones((1, 1)), verbose=0)", [[2.0]], since="1.15",
            fine=("tf.keras.backend.variable", "tf.constant"))
        .changed_behaviour("the function of a `Lambda` layer may not make a variable",
            "write a layer that calls `add_weight`"),
    Changes(lambdas.evidence, TF_2).rule("keras-tensor-in-lambda", "keras.layers.Lambda",
            "x = tf.keras.Input((1,))\ntwice = tf.keras.layers.Add()([x, x])\n"
            "y = tf.keras.layers.Lambda(lambda each: each * twice)(x)\n"
            "tf.keras.Model(x, y).predict(np.ones((1, 1)), verbose=0)", [[2.0]], since="1.15",
            fine=("each * twice)(x)", "each[0] * each[1])([x, twice])"))
        .changed_behaviour("the function of a `Lambda` layer may not use a tensor of the model around it",
            "pass that tensor to the layer, in a list with its other input"),

    in_keras_3("backend/tensorflow/trainer").rule("fit-without-training", "keras.Model.call",
            _normalizing("call(self, x):\nreturn self.a(x)") + "model = Own()\nmodel.compile('sgd', 'mse')\n"
            "model.fit(np.ones((2, 1)), np.zeros((2, 1)), verbose=0).history['loss']", [0.0], since="2.2",
            silent=True)
        .changed_behaviour("`fit` leaves dropout and batch normalization off in a model whose `call` "
            "does not "
            "name `training`,", "give `call` the parameter `training=None`"),
    layer.rule("training-leaks", CALL,
            _normalizing("call(self, x, training=None):\nreturn self.b(self.a(x, training=False))")
            + "Own()(tf.ones((2, 1)), training=True)[0]", [0.0], since="2.2", silent=True,
            fine=("False))", "False), training=training)"))
        .changed_behaviour("a `training` that is fixed for one layer also holds for the layers after it",
            "pass `training=training` to those"),
    in_keras_3("layers/regularization/dropout").rule("random-layer-in-call", f"{CALL} keras.layers.Dropout",
            own("call(self, x):\nreturn tf.keras.layers.Dropout(0.5)(x)") + EVALUATED, 0.0, since="1.15",
            fine=("Dropout(0.5)", "ReLU()"))
        .changed_behaviour("a layer that draws random numbers has a variable, so cannot be made at "
            "each call,",
            "make it once, in `__init__`"),
    layer.rule("tensor-in-build", LAYER + ".build",
            own("build(self, shape):\nself.offset = tf.ones(1)", "call(self, x):\nreturn x + self.offset")
            + NESTED, [[2.0]], since="1.15")
        .changed_behaviour("`build` may run in a graph that is thrown away, together with its tensors,",
            "decorate it with `tfcompat.shims.keras_2.eager`"),
    layer.rule("assign-in-build", LAYER + ".build",
            own("build(self, shape):\n"
            "self.offset = self.add_weight(name='a', shape=(), initializer='zeros')\n"
                "self.offset.assign(1.0)", "call(self, x):\nreturn x + self.offset") + NESTED, [[2.0]],
            since="1.15", silent=True)
        .changed_behaviour("what `build` assigns to a weight may be thrown away",
            "decorate it with `tfcompat.shims.keras_2.eager`"),
    layer.rule("shape-taken-for-list", LAYER + ".{build,compute_output_shape}",
            own("build(self, shape):\nself.count = len(shape) if isinstance(shape, (list, tuple)) else 1",
                "call(self, x):\nreturn x * self.count") + "Own()(tf.ones((1, 1)))", [[1.0]], silent=True,
            fine=("isinstance(shape, (list, tuple))", "isinstance(shape[0], tuple)"))
        .changed_behaviour("the shape of one input is a tuple, so this test takes it for several,",
            "test whether its first item is a tuple"),
    layer.rule("call-is-traced", CALL,
            own("call(self, x):\nreturn x * x.numpy()") + "model = tf.keras.Sequential([Own()])\n"
            "model.compile('sgd', 'mse', run_eagerly=True)\nmodel.predict(np.ones((1, 1)), verbose=0)",
            [[1.0]],
            since="2.4", fine=("x.numpy()", "x"))
        .changed_behaviour("Keras traces `call` once to build a model, even with `run_eagerly=True`,",
            "give the layer a `compute_output_shape`, and the model around it a `build`"),
    layer.rule("weights-order", LAYER + ".{weights,get_weights,set_weights}",
            _normalizing("call(self, x):\nreturn self.b(self.a(x))").replace("tf.keras.Model",
            "tf.keras.layers.Layer")
            + "layer = Own()\nlayer(tf.ones((1, 1)))\n[each.trainable for each in layer.weights[:4]]",
            [True] * 4,
            since="1.15", silent=True, fine=("layer.weights", "layer.trainable_weights"))
        .changed_behaviour("a layer lists its weights by the layers in it, and not the trainable ones first,",
            "read and write them through `trainable_weights` and `non_trainable_weights`"),
    in_keras_3("models/model").rule("model-init-self", "keras.Model",
            own("__init__(self):\nsuper().__init__(self)", base="tf.keras.Model") + "Own().trainable", True)
        .changed_behaviour("the constructor of a model refuses the `self` that it ignored", "leave it out"),
    layer.in_keras_2("engine/base_layer").rule("layer-private-attribute", LAYER,
            "tf.keras.layers.Dense(1, dtype='float32')._compute_dtype", "float32", since="1.15")
        .changed_behaviour("a layer lacks this private attribute",
            "use the public attribute of that name, or `add_weight`",
            members="""_compute_dtype _compute_dtype_object _dtype _name _autocast
                _trainable_weights _non_trainable_weights _init_set_name _initial_weights
                _expects_training_arg _expects_mask_arg _build_input_shape _self_tracked_trackables
                _callable_losses _eager_losses
                _updates _dynamic _set_inputs _is_graph_network _is_compiled _network_nodes _input_layers
                _output_layers _feed_inputs _distribution_strategy _train_counter _random_generator
                _get_noise_shape _build_from_signature _get_channel_axis _get_training_value _is_causal
                _compute_causal_padding _make_predict_function _make_train_function"""),
    in_keras_3("backend/common/variables").rule("add-weight-aggregation", ADD_WEIGHT,
            WEIGHT.format("name='w', shape=(1,), aggregation=tf.VariableAggregation.MEAN"), [1.0],
            since="1.14")
        .changed_behaviour("the `aggregation` of a weight is a string", "write its name in lower case"),
    in_keras_3("metrics/metric").rule("metric-weight-initializer", "{keras.,}metrics.Metric.add_weight",
            "tf.keras.metrics.Sum().add_weight(name='n', dtype='int32').numpy()", 0, since="1.14",
            fine=("'n'", "'n', initializer='zeros'"))
        .changed_behaviour("the weight of a metric has no default `initializer`",
            "pass `initializer='zeros'`"),

    recurrent.rule("rnn-inputs-keyword", "keras.layers.RNN",
            "tf.keras.layers.SimpleRNN(2)(inputs=tf.ones((1, 3, 2))).shape", [1, 2])
        .changed_behaviour("a recurrent layer calls its input `sequences`, and not `inputs`,",
            "use that keyword"),
    recurrent.rule("cell-state-size", "keras.layers.RNN", _cell("tf.TensorShape([1])"), [[1.0]], since="1.15",
            fine=("tf.TensorShape([1])", "1"))
        .changed_behaviour("the `state_size` of a cell may hold only integers",
            "give those, and make states of more axes in the cell's `get_initial_state`"),
    recurrent.rule("cell-initial-state", "keras.layers.RNN",
            _cell("1", "get_initial_state(self, inputs=None, batch_size=None, dtype=None):\n"
                "return tf.ones((batch_size, 1), dtype)"), [[2.0]], since="1.15", fine=("1), dtype)", "1))"),
            also=(_cell("1", "get_initial_state(self, inputs, batch_size, dtype):\npass"),))
        .changed_behaviour("the `get_initial_state` of a cell is given only `batch_size`",
            "give the other parameters defaults, and use `self.compute_dtype`"),
    recurrent.rule("rnn-initial-state", "keras.layers.RNN.get_initial_state",
            "tf.keras.layers.SimpleRNN(2).get_initial_state(tf.ones((1, 3, 2)))", [[[0.0, 0.0]]],
            since="1.15",
            fine=("tf.ones((1, 3, 2))", "batch_size=1"))
        .changed_behaviour("`get_initial_state` takes the size of the batch, and not the input,",
            "pass `batch_size=tf.shape(inputs)[0]`"),
    in_keras_3("layers/rnn/time_distributed").rule("time-distributed-own-layer",
            "keras.layers.TimeDistributed",
            own("call(self, x):\nreturn x") + "tf.keras.layers.TimeDistributed(Own())(tf.keras.Input((2, "
            "1))).shape",
            [None, 2, 1], since="2.13",
            fine=("return x\n", "return x\n    def compute_output_shape(self, shape):\n"
            "        return shape\n"))
        .changed_behaviour("`TimeDistributed` does not work out the shape that a layer of your own gives",
            "give that layer a `compute_output_shape`"),

    in_keras_3("layers/core/lambda_layer").rule("lambda-shape-list", "keras.layers.Lambda",
            "tf.keras.layers.Lambda(lambda x: x * 2, output_shape=[2])(tf.keras.Input((2,))).shape",
            [None, 2])
        .changed_behaviour("the `output_shape` of a `Lambda` layer may not be a list of sizes",
            "make it a tuple"),
    in_keras_3("layers/core/lambda_layer").rule("lambda-needs-shape", "keras.layers.Lambda",
            "x = tf.keras.Input((2,), dtype='int32')\n"
            "tf.keras.layers.Lambda(lambda x: tf.one_hot(x, 3))(x).shape",
            [None, 2, 3], fine=("3))", "3), output_shape=(2, 3))"))
        .changed_behaviour("`Lambda` tries its function on floats to learn its shape, whatever it is given,",
            "pass `output_shape`"),
    in_keras_3("layers/core/embedding").rule("embedding-several-outputs", "keras.layers.Embedding",
            own("call(self, x):\nreturn [super().call(x), self.embeddings + 0]",
                "compute_output_shape(self, shape):\nreturn [(*shape, 2), (3, 2)]",
                base="tf.keras.layers.Embedding")
            + "Own(3, 2)(tf.keras.Input((1,)))[1].shape", [3, 2], since="2.4",
            fails=since("2.19", keras=3))
        .changed_behaviour("a subclass of `Embedding` is taken to have one output",
            "give the class a `compute_output_shape`, and "
            "`compute_output_spec = tf.keras.layers.Layer.compute_output_spec`"),
    in_keras_3("activations/activations").rule("hard-sigmoid-name", "keras.activations.get",
            "def gate(name='hard_sigmoid'):\n    return tf.keras.activations.get(name)\ngate()(tf.ones(1))",
            [0.7], silent=True)
        .changed_behaviour("'hard_sigmoid' names a function with the slope 1/6, and not 0.2,",
            "`tfcompat.shims.keras_2.old_hard_sigmoid` is the old one"),
    in_keras_3("activations/__init__").rule("custom-object-name", "keras.utils.get_custom_objects",
            "tf.keras.utils.get_custom_objects()['softsign'] = tf.square\n"
            "y = tf.keras.layers.Activation('softsign')(tf.ones(1))\n"
            "tf.keras.utils.get_custom_objects().pop('softsign', None)\ny",
            [1.0], silent=True, fine=("tf.keras.utils.get_custom_objects()['softsign'] = tf.square\n", ""))
        .changed_behaviour("the name of an activation, loss or metric is not looked up among custom objects",
            "pass the function itself"),
    layer.rule("layer-without-call", CALL, "tf.keras.layers.Layer()(tf.ones(1))", [1.0],
            fine=("Layer()", "Activation('linear')"))
        .changed_behaviour("a layer that has no `call` does not pass its input on",
            "use `tf.keras.layers.Identity`, or write a `call`"),
    recurrent.rule("rnn-outputs-tuple", "keras.layers.RNN",
            "outputs = tf.keras.layers.SimpleRNN(1, return_state=True)(tf.ones((1, 1, 1)))\n"
            "len([0] + outputs[1:])", 2)
        .changed_behaviour("a recurrent layer gives its output and states in a tuple, and not in a list,",
            "pass its result through `list`"),
    in_keras_3("trainers/trainer").rule("add-loss-vector", LAYER + ".add_loss",
            own("call(self, x):\nself.add_loss(tf.reduce_sum(x, axis=1))\nreturn x")
            + "model = tf.keras.Sequential([Own()])\nmodel.compile('sgd')\n"
            "model.evaluate(np.ones((2, 1)), verbose=0)", 1.0, since="2.4", silent=True,
            fine=(", axis=1", ""))
        .changed_behaviour("an added loss with a value for each sample is logged as their sum, and not as "
            "their mean,", "add a scalar: `tf.reduce_sum` keeps the gradients of a model with no other loss"),
    layer.rule("output-shape-trusted", f"{LAYER}.compute_output_shape keras.layers.Lambda",
            own("call(self, x):\nreturn tf.reduce_sum(x, 1)",
                "compute_output_shape(self, shape):\nreturn shape")
            + "Own()(tf.keras.Input((3, 2))).shape", [None, 2],
            since="1.15", silent=True, fine=("return shape", "return shape[0], shape[2]"))
        .changed_behaviour("a wrong `compute_output_shape` or `output_shape` is believed, and not "
            "passed over,",
            "correct it, or leave it out"),
]
