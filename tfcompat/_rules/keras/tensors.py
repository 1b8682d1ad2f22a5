"""Tensors, shapes and weights. Those of Keras 3 are no longer TensorFlow's."""

from __future__ import annotations

from tfcompat._rules.keras.subclasses import own
from tfcompat._rules.platforms import TF_2
from tfcompat._rules.records import IN_GRAPH, Rule
from tfcompat._rules.tables import (
    Changes,
    in_guide,
    in_keras_3,
    in_release_notes,
    tensorflow_source,
)

symbolic = in_keras_3("backend/common/keras_tensor")
variables = in_keras_3("backend/common/variables")
tensor = Changes(tensorflow_source("python/framework/tensor"), TF_2)

INPUT = "x = tf.keras.Input((2,))\n"
DENSE = "layer = tf.keras.layers.Dense(1, kernel_initializer='ones', name='out')\nlayer(tf.ones((1, 2)))\n"
STACK = "model = tf.keras.Sequential([tf.keras.layers.Dense(1, input_shape=(2,))])\n"
WEIGHTS = "keras.layers.Layer.{,trainable_}weights"

# fmt: off
RULES: list[Rule] = [
    in_guide("calling-tf-ops-with-a-kerastensor").rule("keras-tensor", "keras.Input",
            INPUT + "tf.keras.Model(x, tf.reduce_sum(x, axis=1)).predict(np.ones((1, 2)), verbose=0)", [2.0],
            since="1.14", also=(INPUT + "tf.keras.backend.mean(x)", INPUT + "np.asarray(x)"))
        .changed_behaviour("TensorFlow's ops refuse the tensors of a functional model",
            "use its counterpart in `keras.ops`, or wrap it in `tfcompat.shims.keras_2.op`"),
    symbolic.rule("keras-tensor-attribute", "keras.Input", INPUT + "x.get_shape()", [None, 2])
        .changed_behaviour("a tensor of a functional model lacks the methods of a `tf.Tensor`",
            "read its `shape`, which is a tuple, or use the tensor inside a layer",
            members="get_shape set_shape ref experimental_ref op graph device type_spec eval _keras_shape"),
    symbolic.rule("array-with-keras-tensor", "keras.Input",
            INPUT + "tf.keras.Model(x, np.array([2.0, 3.0]) * x).predict(np.ones((1, 2)), verbose=0)",
            [[2.0, 3.0]], since="2.4")
        .changed_behaviour("a NumPy value may not stand on the left of a tensor of a functional model",
            "pass it through `tf.cast`, with that tensor's `dtype`"),
    in_keras_3("layers/core/input_layer").rule("input-of-input-layer", "keras.layers.InputLayer",
            INPUT + "model = tf.keras.Model(x, tf.keras.layers.ReLU()(x))\nmodel.layers[0].input.shape",
            [None, 2])
        .changed_behaviour("the `input` of an input layer is an empty list", "read its `output`"),
    in_keras_3("layers/core/input_layer").rule("input-dtype-name", "keras.{layers.,}Input",
            "tf.as_dtype(tf.keras.Input((2,), dtype='float').dtype).name", "float32")
        .changed_behaviour("'float', 'double' and 'half' name no type",
            "write the size too, as in 'float32'"),
    in_keras_3("layers/layer").rule("dict-values-as-inputs", "keras.{Model,layers.concatenate}",
            INPUT + "tf.keras.layers.concatenate({'a': x, 'b': x}.values()).shape", [None, 4], since="2.10")
        .changed_behaviour("the `values()` of a dict are not taken for a list of tensors",
            "pass them through `list`"),
    symbolic.rule("array-makes-float64", "keras.Input",
            INPUT + "tf.as_dtype((x / np.sqrt(2.0)).dtype).name", "float32", since="1.15", silent=True)
        .changed_behaviour("arithmetic with a NumPy value makes a tensor of a functional model float64",
            "pass that value through `tf.cast`, with the tensor's `dtype`"),
    symbolic.rule("keras-tensor-type", "is_tensor", INPUT + "tf.is_tensor(x)", True, since="1.14",
            silent=True,
            fine=("tf.is_tensor", "tf.keras.backend.is_keras_tensor"))
        .changed_behaviour("TensorFlow does not take a tensor of a functional model for a tensor",
            "ask `tf.keras.backend.is_keras_tensor`"),
    in_keras_3("layers/layer").rule("shape-tuple", "keras.layers.Layer.{build,compute_output_shape}",
            own("build(self, shape):\nself.size = shape.as_list()[-1]",
            "call(self, x):\nreturn x * self.size")
            + "Own()(tf.ones((1, 2)))", [[2.0, 2.0]])
        .changed_behaviour("the shapes that Keras gives are tuples, and not `tf.TensorShape`,",
            "pass it through `tf.TensorShape`",
            members="""as_list rank ndims dims concatenate num_elements is_fully_defined is_compatible_with
                merge_with with_rank with_rank_at_least with_rank_at_most assert_has_rank assert_same_rank
                assert_is_fully_defined assert_is_compatible_with"""),
    symbolic.rule("shape-plus-list", "keras.layers.Layer.{build,compute_output_shape}",
            own("build(self, shape):\nself.size = (shape[1:] + [3])[-1]", "call(self, x):\nreturn x")
            + "Own()(tf.ones((1, 1)))", [[1.0]], since="1.15")
        .changed_behaviour("a shape that Keras gives is a tuple, to which no list can be added,",
            "pass it through `tf.TensorShape`"),
    symbolic.rule("shape-equals-list", "keras.Input", INPUT + "x.shape[1:] == [2]", True, silent=True)
        .changed_behaviour("a shape that Keras gives is a tuple, which equals no list,",
            "pass it through `tf.TensorShape`"),
    variables.rule("dtype-string", f"keras.Input {WEIGHTS}", INPUT + "x.dtype.name", "float32")
        .changed_behaviour("the `dtype` of Keras's tensors and weights is a string",
            "pass it through `tf.as_dtype`",
            members="name base_dtype real_dtype is_floating is_integer is_complex is_bool as_numpy_dtype"),
    variables.rule("weight-attribute", WEIGHTS, DENSE + "layer.kernel.read_value()", [[1.0], [1.0]])
        .changed_behaviour("a weight lacks the methods of a `tf.Variable`",
            "its `value` is the `tf.Variable`",
            members="""read_value ref experimental_ref get_shape set_shape initial_value initializer
                sparse_read gather_nd device op eval load scatter_add scatter_sub scatter_update
                scatter_nd_add scatter_nd_sub scatter_nd_update _shared_name _unique_id"""),
    variables.rule("weight-for-variable", f"GradientTape.watch {WEIGHTS}",
            DENSE + "with tf.GradientTape(watch_accessed_variables=False) as tape:\n"
            "    tape.watch(layer.trainable_weights)\n    y = layer(tf.ones((1, 2)))\n"
            "tape.gradient(y, layer.bias)", [1.0], also=(DENSE + "tf.keras.backend.update(layer.bias, [1.0])",
            ))
        .changed_behaviour("TensorFlow does not take a Keras weight for a `tf.Variable`",
            "pass each weight's `value`"),
    variables.rule("weight-name", WEIGHTS, DENSE + "layer.kernel.name.endswith('out/kernel:0')", True,
            silent=True, fine=("name.endswith('out/kernel:0')", "path.endswith('out/kernel')"))
        .changed_behaviour("the `name` of a weight is 'kernel', and not 'dense/kernel:0', so is not unique",
            "read `path`, which has the layers' names but no ':0'"),
    in_keras_3("backend/common/keras_tensor").rule("keras-tensor-name", "keras.Input",
            "y = tf.keras.layers.Dense(1, name='top')(tf.keras.Input((1,)))\ny.name.startswith('top')", True,
            silent=True, fine=("y.name.startswith('top')", "y is not None"))
        .changed_behaviour("a tensor of a functional model is not named after its layer",
            "read the `name` of the layer"),
    in_keras_3("layers/layer").rule("config-dtype", "keras.layers.Layer.get_config",
            "tf.keras.layers.ReLU(dtype='float64').get_config()['dtype'] == 'float64'", True, since="1.15",
            silent=True, fine=("get_config()['dtype']", "dtype"))
        .changed_behaviour("the 'dtype' in a layer's config is a dict, and not a name,",
            "read `layer.dtype`"),
    in_keras_3("models/sequential").rule("sequential-input", "keras.Sequential.{input,output}",
            STACK + "tf.keras.Model(model.input, model.output).count_params()", 3)
        .changed_behaviour("a Sequential model has no `input` or `output` until it is called",
            "read `inputs[0]` or `outputs[0]`"),
    in_release_notes("2.10").rule("initializer-reused",
            "keras.initializers.Initializer",
            "draw = tf.keras.initializers.RandomNormal()\nbool(np.all(np.equal(draw((3,)), draw((3,)))))",
            False,
            silent=True, fine=("draw((3,)), draw((3,))", "draw((3,)), 0"))
        .changed_behaviour("an initializer gives the same values each time, so layers that share it "
            "start alike,",
            "make one for each layer"),
    in_release_notes("2.10").rule("seed-misses-keras", "random.set_seed",
            "def draw():\n    tf.random.set_seed(1)\n    return tf.keras.layers.Dense(1)(tf.ones((1, 2)))\n"
            "bool(draw() == draw())", True, since="2.0", silent=True,
            fine=("tf.random.set_seed", "tf.keras.utils.set_random_seed"))
        .changed_behaviour("`tf.random.set_seed` does not fix the initial weights of Keras layers",
            "call `tf.keras.utils.set_random_seed`"),

    Changes(tensorflow_source("python/framework/tensor_shape"), TF_2).rule("dimension-value", "TensorShape",
            "tf.ones((2, 3)).shape[1].value", 3, also=("tf.TensorShape([None])[0].value",))
        .changed_behaviour("a dimension of a shape is an int or None, without `.value`,",
            "leave out `.value`"),
    Changes(tensorflow_source("python/compat/v2_compat"), TF_2).rule("graph-mode",
            "compat.v1.{placeholder,Session} gradients",
            IN_GRAPH + "x = tf.compat.v1.placeholder(tf.float32)\n"
            "tf.compat.v1.Session().run(x * 2, {x: 1})", 2.0,
            since="1.13", fine=("x = tf.compat.v1.placeholder(tf.float32)\n"
            "tf.compat.v1.Session().run(x * 2, {x: 1})",
                "with tf.Graph().as_default():\n    x = tf.compat.v1.placeholder(tf.float32)\nx.name"),
            also=("tf.compat.v1.Session().run(tf.ones(1))", "tf.gradients(tf.ones(1), tf.ones(1))",
                "tf.ones(1).eval()", "tf.ones(1).graph", "tf.ones(1).op",
                "tf.compat.v1.summary.FileWriter('a')",
                "tf.compat.v1.train.AdamOptimizer().minimize(tf.ones(1))", "tf.compat.v1.train.Saver()",
                "tf.compat.v1.train.string_input_producer(['a'])", "tf.compat.v1.TFRecordReader()",
                "tf.compat.v1.data.make_initializable_iterator(tf.data.Dataset.range(1))",
                "tf.compat.v1.train.import_meta_graph('a')", "tf.ones(1).name",
                "tf.compat.v1.get_default_graph().get_tensor_by_name('a:0')"))
        .changed_behaviour("code that builds a graph for a session runs eagerly",
            "call `tf.compat.v1.disable_v2_behavior()` or `tfcompat.legacy.enable()` first"),
    tensor.rule("tensor-as-key", "Tensor", "x = tf.ones(1)\nlen({x: 1})", 1, also=("{tf.Variable(1.0)}",),
            fine=("{x:", "{x.ref():"))
        .changed_behaviour("a tensor cannot be the key of a dict or the item of a set", "use `tensor.ref()`"),
    tensor.rule("tensor-equality", "Tensor", "x = tf.ones(1)\nbool(x == tf.ones(1))", False, silent=True,
            fine=("==", "is"))
        .changed_behaviour("`==` and `in` compare the values of tensors, and not their identity,",
            "use `is`"),
    in_release_notes("2.14").rule("exact-tensor-type", "Tensor",
            "bool(tf.function(lambda x: type(x) == tf.Tensor)(tf.ones(1)))", True, since="1.14", silent=True,
            fine=("type(x) == tf.Tensor", "tf.is_symbolic_tensor(x)"))
        .changed_behaviour("the type of a graph's tensor is a subclass of `tf.Tensor`",
            "use `isinstance`, or `tf.is_symbolic_tensor` to leave out eager tensors"),
    in_release_notes("2.13").rule("variable-of-v1", "compat.v1.Variable",
            "isinstance(tf.Variable(1.0), tf.compat.v1.Variable)", True, since="1.13", silent=True,
            fine=("compat.v1.", ""))
        .changed_behaviour("a variable is no instance of `tf.compat.v1.Variable`", "test for `tf.Variable`"),
    variables.rule("weight-type", WEIGHTS, DENSE + "isinstance(layer.kernel, tf.Variable)", True, silent=True,
            fine=("tf.Variable", "tf.keras.Variable"))
        .changed_behaviour("a weight is no instance of `tf.Variable`", "test for `tf.keras.Variable` too"),
    in_keras_3("legacy/backend").rule("batch-set-value", "keras.backend.batch_set_value",
            DENSE + "tf.keras.backend.batch_set_value([(layer.bias, [2])])\nlayer.bias", [2.0])
        .changed_behaviour("`batch_set_value` refuses the weights of layers and metrics",
            "call `assign` on each, as `tfcompat.shims.keras_2.batch_set_value` does"),
    in_keras_3("ops/node").rule("keras-history-layer", "keras.Input",
            "tf.keras.Input((2,), name='a')._keras_history.layer.name", "a", since="1.15")
        .changed_behaviour("the `_keras_history` of a tensor calls its layer `operation`", "read its item 0"),
    symbolic.rule("keras-tensor-equality", "keras.Input",
            INPUT + "tf.keras.Model(x, x == 0).predict(np.eye(1, 2), verbose=0)", [[False, True]],
            since="2.4")
        .changed_behaviour("`==` compares a tensor of a functional model by its identity",
            "use `keras.ops.equal`"),

    symbolic.rule("keras-tensor-unpacked", "keras.Input",
            INPUT + "first, second = tf.transpose(x)\ntf.keras.Model(x, second)(tf.eye(2))", [0.0, 1.0],
            since="2.4")
        .changed_behaviour("a tensor of a functional model cannot be unpacked", "use `keras.ops.unstack`"),
    in_keras_3("models/functional").rule("one-item-list", "keras.Model.{input,output}",
            INPUT + "model = tf.keras.Model([x], [tf.keras.layers.Dense(3)(x)])\n"
            "int(model.output.shape[1])", 3)
        .changed_behaviour("a model made from a list of one tensor gives that list, and not the tensor,",
            "take its first item"),
    in_keras_3("layers/layer").rule("layer-variables", "keras.layers.Layer.{,non_trainable_}variables",
            "layer = tf.keras.layers.Dropout(0.5)\nlen(layer.variables)", 0, silent=True)
        .changed_behaviour("the `variables` of a layer include its random seeds, besides its weights,",
            "read `weights` or `non_trainable_weights`"),
    in_keras_3("layers/layer").rule("own-initializer-dtype", "keras.initializers.Initializer",
            own("__call__(self, shape, dtype=None):\nreturn np.ones(shape, dtype.as_numpy_dtype)",
                base="tf.keras.initializers.Initializer")
            + "tf.keras.layers.Dense(1, kernel_initializer=Own())(tf.ones((1, 1)))", [[1.0]], since="2.0")
        .changed_behaviour("an initializer is given its `dtype` as a string",
            "pass it through `tf.as_dtype`"),

    in_keras_3("layers/core/embedding").rule("embedding-not-built", "keras.layers.Embedding",
            "model = tf.keras.Sequential([tf.keras.layers.Embedding(3, 2)])\nmodel.count_params()", 6,
            also=("tf.keras.layers.Embedding(1, 1).set_weights([np.ones((1, 1))])",))
        .changed_behaviour("a Sequential model that starts with `Embedding` has no weights until it "
            "is called",
            "give that layer an `input_shape`"),
    in_keras_3("models/sequential").rule("sequential-one-layer", "keras.{,models.}Sequential",
            "len(tf.keras.Sequential(tf.keras.layers.ReLU()).layers)", 1, since="1.15")
        .changed_behaviour("`Sequential` takes no layer by itself", "put it in a list"),
    in_keras_3("layers/core/input_layer").rule("input-shape-computed", "keras.{layers.,}Input",
            "tf.keras.Input(shape=np.ones((1, 3)).shape[1]).shape", [None, 3], since="1.14")
        .changed_behaviour("the shape of an input may not be a bare integer",
            "make it a tuple, such as `(size,)`"),
    in_keras_3("layers/core/input_layer").rule("input-of-tensor", "keras.{layers.,}Input",
            "tf.keras.Input(tensor=tf.ones((1, 2))).shape", [1, 2], since="2.4",
            fine=("tensor=tf.ones((1, 2))", "shape=(2,)"))
        .changed_behaviour("`Input` takes no tensor of TensorFlow's",
            "feed that tensor to the model as data"),
    in_keras_3("layers/core/input_layer").rule("default-layer-name", "keras.Model.get_layer",
            "tf.keras.backend.clear_session()\n" + INPUT + "tf.keras.Model(x, x).get_layer('input_1').name",
            "input_1", since="1.15", fine=("Input((2,))", "Input((2,), name='input_1')"),
            also=(STACK + "model.predict({'dense_input': np.ones((1, 2))})",))
        .changed_behaviour("Keras gives inputs and ops other names, and its applications have '_' for '/',",
            "name the layer yourself, or read the new name from `model.summary()`"),
    in_keras_3("ops/operation").rule("built-name-slash", "keras.layers.Layer",
            "tf.keras.layers.ReLU(name='block/%d' % 1).name", "block/1", fine=("/", "_"))
        .changed_behaviour("the name of a layer or weight cannot hold a slash",
            "use another sign, such as '_'"),
    in_keras_3("layers/core/input_layer").rule("config-batch-shape", "keras.layers.InputLayer.get_config",
            "tf.keras.layers.InputLayer((2,)).get_config()['batch_input_shape']", [None, 2])
        .changed_behaviour("a config calls the shape of an input 'batch_shape'", "use that key"),
    in_keras_3("models/functional").in_keras_2("engine/functional").rule("model-input-names",
            "keras.Model.input_names",
            "x = tf.keras.Input((2,), name='a')\ntf.keras.Model(x, x).input_names", ["a"],
            fine=("input_names", "inputs[0].name"))
        .changed_behaviour("a model has no `input_names`", "read the `name` of each of its `inputs`",
            members="input_names"),
    in_release_notes("2.4").rule("keras-tensor-instance", "keras.Input", INPUT + "isinstance(x, tf.Tensor)",
            True,
            silent=True, fine=("isinstance(x, tf.Tensor)", "tf.keras.backend.is_keras_tensor(x)"))
        .changed_behaviour("a tensor of a functional model is no instance of `tf.Tensor`",
            "ask `tf.keras.backend.is_keras_tensor`"),
]
