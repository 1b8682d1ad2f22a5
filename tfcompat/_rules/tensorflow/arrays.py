"""Changes to array, maths and control-flow functions."""

from __future__ import annotations

from tfcompat._rules.platforms import NOWHERE, TF_2, between, since
from tfcompat._rules.records import UNKNOWN, Condition, Converter, Rule
from tfcompat._rules.tables import Changes, in_release_notes, is_a, omitted, passes, tensorflow_source

array = Changes(tensorflow_source("python/ops/array_ops"), TF_2)
maths = Changes(tensorflow_source("python/ops/math_ops"), TF_2)
other = Changes(tensorflow_source("tools/compatibility/tf_upgrade_v2"), TF_2)
function = Changes(tensorflow_source("python/eager/polymorphic_function/polymorphic_function"), TF_2)

REDUCTIONS = "{,math.}reduce_{sum,mean,max,min,prod,all,any,logsumexp} math.count_nonzero"
IMAGE = "x = tf.reshape(tf.range(4), (1, 2, 2, 1))\n"
BLOCKS = "x = tf.reshape(tf.range(4), (4, 1, 1, 1))\n"
GRAPH = "with tf.Graph().as_default():\n    x = tf.ones(2)\n    "


def is_one_item(items: object) -> bool:
    return isinstance(items, (list, tuple)) and len(items) == 1


# fmt: off
RULES: list[Rule] = [
    maths.rule("keep-dims", REDUCTIONS + " {,linalg.}norm", "tf.reduce_sum([1, 2], keep_dims=True)", [3])
        .renamed_keyword("keep_dims", "keepdims"),
    maths.rule("reduction-indices", REDUCTIONS, "tf.reduce_sum([[1, 2], [3, 4]], reduction_indices=0)",
            [4, 6])
        .renamed_keyword("reduction_indices", "axis"),
    Changes(tensorflow_source("python/ops/math_ops", "2.22.0"), since("2.22")).rule("keepdims-integer",
            "{,compat.v1.}{,math.}reduce_{sum,mean,max,min,prod,all,any,logsumexp} math.count_nonzero "
            "math.reduce_{std,variance,euclidean_norm} keras.backend.{sum,mean,max,min,prod,all,any,std,var}",
            "tf.reduce_sum([1, 2], keepdims=1)", [3], since="2.4", parameters=("input", "axis", "keepdims"),
            only_if=is_a("keepdims", int))
        .rejected_call("`keepdims` must be a bool", convert=Converter(bool, "bool({})")),
    Changes(tensorflow_source("python/ops/math_ops", "2.22.0"), since("2.21")).rule("argmax-axis-type",
            "{,math.}argmax", "tf.argmax([1, 5], np.int64(0))", 1, fine=("np.int64", "int"))
        .changed_behaviour("the `axis` of `tf.argmax` may not be a 64-bit integer", "pass it through `int`",
            shows_in_source=False),
    maths.rule("count-nonzero-input", "math.count_nonzero", "tf.math.count_nonzero(input_tensor=[0, 1, 2])",
            2)
        .renamed_keyword("input_tensor", "input", new_works=since("1.14")),
    maths.rule("argmax-dimension", "{,math.}arg{max,min}", "tf.argmax([[1, 5], [7, 2], [0, 1]], dimension=1)",
            [1, 0, 1])
        .renamed_keyword("dimension", "axis"),
    maths.rule("argmax-positionals", "{,math.}arg{max,min}", "tf.argmax([1, 5, 2], 0, 'best')", 1)
        .moved_positionals(kept=("input", "axis"), old=("name", "dimension", "output_type"),
            new=("output_type", "name"), telltale=(str,)),
    maths.rule("matmul-positionals", "{,linalg.}matmul",
            "tf.matmul([[2]], [[3]], False, False, False, False, False, False, 'product')", [[6]],
            fails=since("2.6"))
        .moved_positionals(
            kept=("a", "b", "transpose_a", "transpose_b", "adjoint_a", "adjoint_b", "a_is_sparse",
                "b_is_sparse"), old=("name",), new=("output_type", "name"), telltale=(str,)),
    other.rule("confusion-matrix-positionals", "math.confusion_matrix",
            "tf.math.confusion_matrix([0, 1], [1, 1], 2, tf.float32)", [[0.0, 1.0], [0.0, 1.0]], since="1.13")
        .moved_positionals(kept=("labels", "predictions", "num_classes"), old=("dtype", "name", "weights"),
            new=("weights", "dtype", "name")),
    maths.rule("angle-of-negative", "math.angle", "tf.math.angle(tf.constant(-1.0))", 0.0,
            silent=since("2.3"), fine=("angle", "imag"))
        .changed_meaning("the angle of a negative real number went from 0 to pi"),
    Changes(tensorflow_source("python/ops/array_ops", "2.22.0"), since("2.22")).rule("reshape-scalar",
            "{,compat.v1.}reshape keras.backend.reshape", "tf.reshape([[1, 2]], (-1))", [1, 2], since="2.4",
            parameters=("tensor", "shape"), only_if=is_a("shape", int))
        .rejected_call("`shape` must be a sequence, such as `[-1]`",
            convert=Converter(lambda size: [size], "[{}]")),
    array.rule("expand-dims-dim", "expand_dims", "tf.expand_dims([1, 2], dim=1)", [[1], [2]])
        .renamed_keyword("dim", "axis"),
    array.rule("squeeze-dims", "squeeze", "tf.squeeze([[[1]]], squeeze_dims=[0])", [[1]])
        .renamed_keyword("squeeze_dims", "axis"),
    array.rule("like-tensor", "{zeros,ones}_like", "tf.ones_like(tensor=[4, 5])", [1, 1])
        .renamed_keyword("tensor", "input", new_works=since("2.0")),
    array.rule("like-optimize", "{zeros,ones}_like", "tf.ones_like([4], optimize=False)", [1],
            parameters=("tensor", "dtype", "name", "optimize"))
        .removed_keyword("optimize", droppable=(UNKNOWN,)),
    array.rule("reverse-sequence-seq-dim", "reverse_sequence",
            "tf.reverse_sequence([[1, 2, 3]], [2], seq_dim=1)", [[2, 1, 3]])
        .renamed_keyword("seq_dim", "seq_axis"),
    array.rule("reverse-sequence-batch-dim", "reverse_sequence",
            "tf.reverse_sequence([[1, 2, 3]], [2], seq_axis=1, batch_dim=0)", [[2, 1, 3]])
        .renamed_keyword("batch_dim", "batch_axis"),
    array.rule("shape-positionals", "shape size", "tf.shape([1, 2], 'extent')", [2])
        .moved_positionals(kept=("input",), old=("name", "out_type"), new=("out_type", "name"),
            telltale=(str,)),
    array.rule("transpose-positionals", "transpose",
            "tf.math.imag(tf.transpose(tf.constant([[2j]]), [1, 0], 'flipped'))", [[2.0]], silent=True)
        .moved_positionals(kept=("a", "perm"), old=("name", "conjugate"), new=("conjugate", "name"),
            telltale=(str,)),
    array.rule("pad-positionals", "pad", "tf.pad([1], [[1, 0]], 'CONSTANT', 'padded', 7)", [7, 1])
        .moved_positionals(kept=("tensor", "paddings", "mode"), old=("name", "constant_values"),
            new=("constant_values", "name"), telltale=(str,)),
    array.rule("boolean-mask-positionals", "boolean_mask", "tf.boolean_mask([1, 2], [False, True], 'kept')",
            [2])
        .moved_positionals(kept=("tensor", "mask"), old=("name", "axis"), new=("axis", "name"),
            telltale=(str,)),
    array.rule("gather-positionals", "gather", "tf.gather([[1, 2], [3, 4]], [1], None, 'taken', 1)",
            [[2], [4]])
        .moved_positionals(kept=("params", "indices", "validate_indices"), old=("name", "axis", "batch_dims"),
            new=("axis", "batch_dims", "name"), telltale=(str,)),
    array.rule("gather-nd-positionals", "gather_nd", "tf.gather_nd([[1, 2]], [[0, 1]], 'taken')", [2])
        .moved_positionals(kept=("params", "indices"), old=("name", "batch_dims"), new=("batch_dims", "name"),
            telltale=(str,)),
    array.rule("batch-to-space", "batch_to_space", BLOCKS + "tf.batch_to_space(x, [[0, 0], [0, 0]], 2).shape",
            [1, 2, 2, 1])
        .changed_in_tf_2(
            "`(input, crops, block_size)` became `(input, block_shape, crops)`, with a size for each axis"),
    array.rule("space-to-batch", "{,nn.}space_to_batch",
            IMAGE + "tf.space_to_batch(x, [[0, 0], [0, 0]], 2).shape", [4, 1, 1, 1])
        .changed_in_tf_2(
            "`(input, paddings, block_size)` became `(input, block_shape, paddings)`, "
            "with a size for each axis"),
    array.rule("space-to-depth-positionals", "nn.{space_to_depth,depth_to_space}",
            IMAGE + "tf.nn.space_to_depth(x, 2, 'folded').shape", [1, 1, 1, 4])
        .moved_positionals(kept=("input", "block_size"), old=("name", "data_format"),
            new=("data_format", "name")),
    array.rule("where-broadcast", "where", "tf.where([True, False], tf.ones((2, 2)), tf.zeros((2, 2)))",
            [[1.0, 1.0], [0.0, 0.0]], silent=True, parameters=("condition", "x", "y"),
            only_if=(Condition("x"),))
        .changed_in_tf_2("a vector condition picked the rows of matrices, and now picks their columns"),
    other.rule("constant-verify-shape", "constant", "tf.constant([1, 2], shape=[2], verify_shape=False)",
            [1, 2], parameters=("value", "dtype", "shape", "name", "verify_shape"))
        .removed_keyword("verify_shape", droppable=(False,), advice="check the shape with `tf.ensure_shape`"),
    other.rule("convert-to-tensor-preferred-dtype", "convert_to_tensor",
            "tf.convert_to_tensor(1, preferred_dtype=tf.float64).dtype.name", "float64")
        .renamed_keyword("preferred_dtype", "dtype_hint", new_works=since("1.14")),
    other.rule("convert-to-tensor-positionals", "convert_to_tensor",
            "tf.convert_to_tensor(1, None, 'one', tf.float64).dtype.name", "float64")
        .moved_positionals(kept=("value", "dtype"), old=("name", "preferred_dtype"),
            new=("dtype_hint", "name")),
    other.rule("poisson-positionals", "random.poisson", "tf.random.poisson([2], [3]).shape", [3, 1],
            silent=True)
        .moved_positionals(old=("lam", "shape", "dtype", "seed", "name"),
            new=("shape", "lam", "dtype", "seed", "name")),
    other.rule("device-name", "device",
            "with tf.device(device_name_or_function='/cpu:0'):\n    x = tf.ones(1)\nx", [1.0])
        .renamed_keyword("device_name_or_function", "device_name", new_works=since("2.0")),
    other.rule("name-scope-default-name", "name_scope",
            "with tf.name_scope(None, 'block') as scope:\n    pass\nscope", "block/",
            parameters=("name", "default_name", "values"), only_if=(Condition("default_name"),),
            never_right=True)
        .changed_in_tf_2("it takes only a name"),
    other.rule("name-scope-values", "name_scope",
            "with tf.name_scope('block', values=[]) as scope:\n    pass\nscope", "block/",
            parameters=("name", "default_name", "values"),
            only_if=(Condition("values"), *omitted("default_name")), never_right=True)
        .changed_in_tf_2("it takes only a name"),
    other.rule("cond-fn1", "cond", "tf.cond(tf.constant(True), fn1=lambda: 1, false_fn=lambda: 2)", 1)
        .renamed_keyword("fn1", "true_fn"),
    other.rule("cond-fn2", "cond", "tf.cond(tf.constant(False), lambda: 1, fn2=lambda: 2)", 2)
        .renamed_keyword("fn2", "false_fn"),
    other.rule("cond-strict", "cond", "tf.cond(tf.constant(True), lambda: [1], lambda: [2], strict=True)",
            [1], since="1.14")
        .removed_keyword("strict", droppable=(True,),
            advice="a list of one result is no longer unpacked, as with `strict=True`"),
    other.rule("cond-positionals", "cond",
            "tf.cond(tf.constant(True), lambda: [1], lambda: [2], True, 'choice')", [1], since="1.14")
        .moved_positionals(kept=("pred", "true_fn", "false_fn"), old=("strict", "name"), new=("name",),
            telltale=(bool,)),
    other.rule("while-loop-same-structure", "while_loop",
            "tf.while_loop(lambda i, j: i < 3, lambda i, j: [i + 1, j], [0, 1], return_same_structure=True)",
            [3, 1])
        .removed_keyword("return_same_structure", droppable=(True,),
            advice="the result always has the structure of `loop_vars`"),
    other.rule("while-loop-one-variable", "while_loop",
            GRAPH + "last = tf.while_loop(lambda i: i < 3, lambda i: [i + 1], [0])\nisinstance(last, list)",
            False, silent=True, parameters=("cond", "body", "loop_vars"),
            only_if=(*passes("loop_vars", is_one_item), *omitted("return_same_structure")))
        .changed_in_tf_2("a loop over one variable returned it bare, and now returns it in a list"),
    other.rule("while-loop-positionals", "while_loop",
            "tf.while_loop(lambda i, j: i < 3, lambda i, j: [i + 1, j], [0, 1], None, 1, True, False, "
            "'loop')",
            [3, 1])
        .moved_positionals(
            kept=("cond", "body", "loop_vars", "shape_invariants", "parallel_iterations", "back_prop",
                "swap_memory"), old=("name", "maximum_iterations"), new=("maximum_iterations", "name"),
            telltale=(str,)),
    other.rule("tuple-positionals", "tuple",
            GRAPH + "names = [tensor.name for tensor in tf.tuple([x], 'joined')]\nnames[0][:6]", "joined")
        .moved_positionals(kept=("tensors",), old=("name", "control_inputs"), new=("control_inputs", "name"),
            telltale=(str,)),
    other.rule("gradients-colocate", "gradients hessians",
            GRAPH + "slopes = tf.gradients(x * x, x, colocate_gradients_with_ops=True)\nslopes[0].shape", [2])
        .removed_keyword("colocate_gradients_with_ops", droppable=(UNKNOWN,),
            advice="gradients are always placed with their ops"),
    other.rule("gradients-positionals", "gradients",
            GRAPH + "slopes = tf.gradients(x * x, x, None, 'slopes', False, False, None, [x])\nlen(slopes)",
            1)
        .moved_positionals(kept=("ys", "xs", "grad_ys", "name"),
            old=("colocate_gradients_with_ops", "gate_gradients", "aggregation_method", "stop_gradients"),
            new=("gate_gradients", "aggregation_method", "stop_gradients")),
    other.rule("hessians-positionals", "hessians",
            GRAPH + "curves = tf.hessians(x * x, x, 'curves', False, False, None)\ncurves[0].shape", [2, 2])
        .moved_positionals(kept=("ys", "xs"),
            old=("name", "colocate_gradients_with_ops", "gate_gradients", "aggregation_method"),
            new=("gate_gradients", "aggregation_method", "name"), telltale=(str,)),
    function.rule("function-experimental-compile", "function",
            "tf.function(lambda: tf.ones(1), experimental_compile=False)()", [1.0], since="1.15",
            fails=between("2.0", "2.0"))
        .renamed_keyword("experimental_compile", "jit_compile", new_works=since("2.5")),
    function.rule("function-relax-shapes", "function",
            "tf.function(lambda: tf.ones(1), experimental_relax_shapes=True)()", [1.0], since="1.14",
            fails=NOWHERE)
        .renamed_keyword("experimental_relax_shapes", "reduce_retracing", new_works=since("2.9")),
    function._replace(releases=since("2.11")).rule("function-type-hints", "function",
            "def is_tensor(x: tf.Tensor):\n    return tf.is_tensor(x)\n"
            "tf.function(is_tensor, experimental_follow_type_hints=True)(1)", True, since="2.4", silent=True,
            fine=(", experimental_follow_type_hints=True", ""))
        .removed_keyword("experimental_follow_type_hints", droppable=(False, None),
            advice="pass tensors, or give an `input_signature`"),
    in_release_notes("2.1").rule("dimension-float", "TensorShape", "tf.TensorShape([4 / 2])", [2],
            fine=("4 / 2", "4 // 2"))
        .changed_behaviour("a size in a shape may not be a float", "divide with `//`, or call `int`",
            shows_in_source=False),
]
