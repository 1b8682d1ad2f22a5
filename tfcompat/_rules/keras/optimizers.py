"""Changes to Keras optimizers, which were rewritten in 1.14, in 2.11 and in Keras 3."""

from __future__ import annotations

from tfcompat._rules.platforms import KERAS_3, since
from tfcompat._rules.records import UNKNOWN, Condition, Converter, Rule
from tfcompat._rules.tables import (
    Changes,
    equals,
    is_a,
    keras_2_source,
    keras_3_source,
    omitted,
    tensorflow_source,
)

in_1_14 = Changes(tensorflow_source("python/keras/optimizer_v2/optimizer_v2"), since("1.14"))
in_2_11 = Changes(keras_2_source("optimizers/optimizer"), since("2.11"))
in_keras_3 = Changes(keras_3_source("optimizers/base_optimizer"), KERAS_3)
legacy = Changes(keras_3_source("optimizers/__init__"), KERAS_3)
loss_scale = Changes(keras_3_source("optimizers/loss_scale_optimizer"), KERAS_3)

REWRITTEN_IN_KERAS_2 = since("2.11", keras=2)
CLASSIC = "{keras.,}optimizers.{Adam,SGD,RMSprop,Adagrad,Adadelta,Adamax,Nadam,Ftrl}"
NEWER = "{keras.,}optimizers.{AdamW,Adafactor,Lion}"
LOSS_SCALE = "optimizer = tf.keras.mixed_precision.LossScaleOptimizer(tf.keras.optimizers.SGD())\n"
SCALED = "tf.keras.mixed_precision.LossScaleOptimizer(tf.keras.optimizers.SGD(), "
BASE = "{keras.,}optimizers.Optimizer"


def step(optimizer: str, gradient: float = 1.0) -> str:
    """An example whose value is a weight after two steps."""
    return (
        f"optimizer = tf.keras.optimizers.{optimizer}\nweight = tf.Variable(0.0)\nfor _ in range(2):\n"
        f"    optimizer.apply_gradients([(tf.constant({gradient}), weight)])\nweight.numpy()"
    )


def rate(optimizer: str) -> str:
    config = f"config = tf.keras.optimizers.{optimizer}.get_config()\n"
    return config + "config.get('lr', config.get('learning_rate'))"


# fmt: off
RULES: list[Rule] = [
    in_2_11.rule("optimizer-lr", CLASSIC, rate("Adam(lr=0.25)"), 0.25, fails=KERAS_3,
            silent=REWRITTEN_IN_KERAS_2)
        .renamed_keyword("lr", "learning_rate", new_works=since("1.14")),
    legacy.rule("legacy-optimizer-lr", "{keras.,}optimizers.legacy.{Adam,SGD}", rate("legacy.Adam(lr=0.25)"),
            0.25, since="2.9")
        .renamed_keyword("lr", "learning_rate"),
    in_2_11.rule("optimizer-decay", CLASSIC, step("SGD(1.0, decay=1.0)"), -1.5, since="1.14",
            fails=REWRITTEN_IN_KERAS_2, silent=KERAS_3)
        .removed_keyword("decay", droppable=(0, 0.0),
            advice="pass `tf.keras.optimizers.schedules.InverseTimeDecay(rate, 1, decay)` "
            "as the learning rate"),
    in_2_11.in_keras_2("optimizers/legacy/adam").rule("optimizer-epsilon-none",
            "{keras.,}optimizers.{Adam,RMSprop,Adagrad,Adadelta,Adamax,Nadam}",
            step("Adam(0.25, epsilon=None)"), -0.5, since="1.14", only_if=equals("epsilon", None))
        .removed_keyword("epsilon", droppable=(None,),
            advice="only None is refused: leave it out to get 1e-7"),
    in_2_11.in_keras_2("optimizers/legacy/nadam").rule("nadam-schedule-decay", "{keras.,}optimizers.Nadam",
            rate("Nadam(0.25, schedule_decay=0.004)"), 0.25,
            fine=("Nadam(0.25, schedule_decay=0.004)", "Adam(0.25)"))
        .removed_keyword("schedule_decay", droppable=(0.004,), advice="it is fixed at 0.004"),
    in_keras_3.rule("optimizer-jit-compile", f"{CLASSIC} {NEWER}", rate("SGD(0.25, jit_compile=False)"), 0.25,
            since="2.11")
        .removed_keyword("jit_compile", droppable=(UNKNOWN,)),
    in_1_14.in_keras_2("optimizers/legacy/adadelta").rule("adadelta-learning-rate",
            "{keras.,}optimizers.Adadelta", rate("Adadelta()"), 1.0,
            silent=True, parameters=("learning_rate",), only_if=omitted("lr"))
        .changed_default("learning_rate", old=1.0, new=0.001),
    in_1_14.rule("adagrad-learning-rate", "{keras.,}optimizers.Adagrad", rate("Adagrad()"), 0.01, silent=True,
            parameters=("learning_rate",), only_if=omitted("lr"))
        .changed_default("learning_rate", old=0.01, new=0.001),
    in_1_14.in_keras_2("optimizers/legacy/adamax").rule("adamax-learning-rate",
            "{keras.,}optimizers.{Adamax,Nadam}", rate("Adamax()"), 0.002,
            silent=True, parameters=("learning_rate",), only_if=omitted("lr"))
        .changed_default("learning_rate", old=0.002, new=0.001),
    in_keras_3.in_keras_2("optimizers/lion").rule("lion-learning-rate", "{keras.,}optimizers.Lion",
            rate("Lion()"), 0.0001, since="2.13",
            silent=True, parameters=("learning_rate",))
        .changed_default("learning_rate", old=0.0001, new=0.001),
    in_2_11.in_keras_2("optimizers/rmsprop").rule("optimizer-epsilon-root", "{keras.,}optimizers.RMSprop",
            step("RMSprop(0.25)", 0.0001),
            -1.3603, since="1.14", silent=True, fine=("RMSprop", "Adam"))
        .changed_meaning(
            "without momentum, `epsilon` moved under the square root, "
            "which shortens steps for small gradients"),
    in_keras_3.rule("optimizer-average-start", f"{CLASSIC} {NEWER}",
            step("SGD(1.0, use_ema=True, ema_momentum=0.5, ema_overwrite_frequency=2)"), -1.25, since="2.11",
            silent=True, fine=("True", "False"))
        .changed_behaviour("an optimizer's moving average leaves out the weights before the first step",
            "expect other weights after a short training"),
    in_2_11.in_keras_2("optimizers/nadam").rule("nadam-momentum-schedule", "{keras.,}optimizers.Nadam",
            step("Nadam(0.25)"), -0.46003,
            since="1.14", silent=True, fine=("Nadam", "Adam"))
        .changed_meaning("the schedule of its momentum changed, and its steps by about 1%"),
    in_keras_3.rule("learning-rate-integer", f"{CLASSIC} {NEWER}", rate("SGD(learning_rate=1)"), 1.0,
            since="1.14", parameters=("learning_rate",), only_if=is_a("learning_rate", int))
        .rejected_call("`learning_rate` must be a float", convert=Converter(float, "float({})")),
    in_keras_3.rule("optimizer-two-clips", f"{CLASSIC} {NEWER}",
            rate("SGD(0.25, clipnorm=1.0, clipvalue=1.0)"), 0.25,
            only_if=(*is_a("clipnorm", int, float), *is_a("clipvalue", int, float)),
            fine=(", clipvalue=1.0", ""))
        .rejected_call("pass only one of `clipnorm` and `clipvalue`"),

    legacy.rule("legacy-adam", "{keras.,}optimizers.legacy.Adam", step("legacy.Adam(0.25)"), -0.5,
            since="2.9", only_if=omitted("decay", "lr"))
        .rejected_call("use `tf.keras.optimizers.Adam`", replacement="keras.optimizers.Adam"),
    legacy.rule("legacy-sgd", "{keras.,}optimizers.legacy.SGD", step("legacy.SGD(0.25, 0.5)"), -0.625,
            since="2.9", only_if=omitted("decay", "lr"))
        .rejected_call("use `tf.keras.optimizers.SGD`", replacement="keras.optimizers.SGD"),
    legacy.rule("legacy-optimizer-decay", "{keras.,}optimizers.legacy.{Adam,SGD}",
            step("legacy.SGD(1.0, decay=1.0)"), -1.5, since="2.9", only_if=(Condition("decay"),),
            fine=("legacy.SGD(1.0, decay=1.0)",
            "SGD(tf.keras.optimizers.schedules.InverseTimeDecay(1.0, 1, 1.0))"))
        .rejected_call(
            "use the class in `tf.keras.optimizers`, with `schedules.InverseTimeDecay(rate, 1, decay)` for "
            "`decay`"),
    legacy.rule("legacy-optimizer", "{keras.,}optimizers.legacy.{RMSprop,Adagrad,Ftrl,Optimizer}",
            step("legacy.RMSprop(0.25)"), -1.3641, since="2.9", fine=("legacy.", ""))
        .rejected_call(
            "use the class of that name in `tf.keras.optimizers`, whose steps can differ slightly"),
    legacy.rule("legacy-optimizer-removed", "{keras.,}optimizers.legacy.{Adadelta,Adamax,Nadam}",
            step("legacy.Adamax(0.25)"), -0.5, since="2.9")
        .removed("use the class of that name in `tf.keras.optimizers`, whose steps can differ slightly"),
    legacy.in_keras_2("optimizers/adam").rule("experimental-optimizers", "{keras.,}optimizers.experimental",
            step("experimental.SGD(0.25)"),
            -0.5, since="2.9")
        .renamed("keras.optimizers", module=True, new_works=since("2.11")),
    legacy.in_keras_2("optimizers/schedules/learning_rate_schedule").rule("experimental-schedules",
            "keras.experimental",
            "tf.keras.experimental.CosineDecay(1.0, 2)(1)", 0.5, since="1.14")
        .renamed("keras.optimizers.schedules", module=True, new_works=since("2.5"),
            members=("CosineDecay", "CosineDecayRestarts")),

    in_keras_3.rule("optimizer-lr-attribute", BASE + ".lr",
            "tf.keras.backend.get_value(tf.keras.optimizers.SGD(0.25).lr)", 0.25)
        .renamed("keras.optimizers.Optimizer.learning_rate", new_works=since("1.14")),
    in_keras_3.in_keras_2("optimizers/optimizer").rule("optimizer-minimize",
            BASE + ".{minimize,compute_gradients}",
            "weight = tf.Variable(1.0)\n"
            "tf.keras.optimizers.SGD(0.25).minimize(lambda: weight * 2, [weight])\n"
            "weight.numpy()", 0.5, since="1.14",
            fine=("minimize(lambda: weight * 2, [weight])", "apply_gradients([(tf.ones(()), weight)])"))
        .removed("take the gradients from a `tf.GradientTape` and pass them to `apply_gradients`"),
    in_2_11.in_keras_2("optimizers/legacy/optimizer_v2").rule("optimizer-get-updates",
            BASE + ".{get_updates,get_gradients}",
            "callable(tf.keras.optimizers.SGD().get_updates)", True, fine=("get_updates", "apply_gradients"))
        .removed("take the gradients from a `tf.GradientTape` and pass them to `apply_gradients`"),
    in_2_11.rule("optimizer-get-weights", BASE + ".{get_weights,weights}",
            "tf.keras.optimizers.SGD().get_weights()", [], since="1.14", fine=("get_weights()", "variables"))
        .removed("read `variables`"),
    in_2_11.in_keras_2("optimizers/legacy/optimizer_v2").rule("optimizer-slots",
            BASE + ".{add_slot,get_slot,get_slot_names}",
            "tf.keras.optimizers.SGD().get_slot_names()", [], since="1.14",
            fine=("get_slot_names()", "add_variable_from_reference"))
        .removed("make state in `build` with `add_variable_from_reference`, and use it in `update_step`"),
    in_keras_3.rule("optimizer-variables-call", BASE + ".variables",
            "isinstance(tf.keras.optimizers.SGD().variables(), list)", True, since="1.14")
        .rejected_call("`variables` is a list, not a method"),
    in_keras_3.rule("apply-gradients-name", BASE + ".apply_gradients",
            "weight = tf.Variable(1.0)\n"
            "tf.keras.optimizers.SGD(0.25).apply_gradients([(tf.ones(()), weight)], name='step')\n"
            "weight.numpy()", 0.75, since="1.14", parameters=("grads_and_vars", "name"))
        .removed_keyword("name", droppable=(UNKNOWN,)),
    in_keras_3.rule("apply-gradients-aggregate", BASE + ".apply_gradients",
            "weight, optimizer = tf.Variable(1.0), tf.keras.optimizers.SGD(0.25)\n"
            "optimizer.apply_gradients([(tf.ones(()), weight)], experimental_aggregate_gradients=True)\n"
            "weight.numpy()", 0.75, since="2.2")
        .removed_keyword("experimental_aggregate_gradients", droppable=(True,)),
    loss_scale.in_keras_2("mixed_precision/loss_scale_optimizer").rule("get-scaled-loss",
            "keras.mixed_precision.LossScaleOptimizer.get_scaled_loss",
            LOSS_SCALE + "optimizer.get_scaled_loss(tf.ones(()))", 32768.0, since="2.4")
        .renamed("keras.mixed_precision.LossScaleOptimizer.scale_loss", new_works=KERAS_3),
    loss_scale.in_keras_2("mixed_precision/loss_scale_optimizer").rule("get-unscaled-gradients",
            "keras.mixed_precision.LossScaleOptimizer.get_unscaled_gradients",
            LOSS_SCALE + "optimizer.get_unscaled_gradients([tf.constant(32768.0)])", [1.0], since="2.4",
            fine=("get_unscaled_gradients([tf.constant(32768.0)])", "scale_loss(tf.ones(()))"))
        .removed("leave the call out, since `apply_gradients` now unscales"),
    loss_scale.rule("loss-scale-dynamic", "keras.mixed_precision.LossScaleOptimizer",
            f"{SCALED}dynamic=False, initial_scale=4.0).initial_scale", 4.0, since="2.4",
            fine=("dynamic=False, ", ""), only_if=equals("dynamic", False))
        .rejected_call("for a fixed scale, give the inner optimizer a `loss_scale_factor`, and use that"),
    loss_scale.rule("loss-scale-positionals", "keras.mixed_precision.LossScaleOptimizer",
            f"{SCALED}True, 4.0).initial_scale", 4.0, since="2.4", silent=True,
            fine=("True, 4.0", "initial_scale=4.0"))
        .moved_positionals(kept=("inner_optimizer",),
            old=("dynamic", "initial_scale", "dynamic_growth_steps"),
            new=("initial_scale", "dynamic_growth_steps"), telltale=(bool,)),
    Changes(keras_3_source("legacy/backend"), KERAS_3).rule("backend-set-value", "keras.backend.set_value",
            "optimizer = tf.keras.optimizers.SGD()\n"
            "tf.keras.backend.set_value(optimizer.learning_rate, 0.25)\n"
            "optimizer.get_config()['learning_rate']", 0.25, since="1.14", parameters=("x", "value"),
            only_if=(Condition("x", lambda variable: hasattr(variable, "path")),))
        .rejected_call(
            "it refuses Keras's own variables, such as a learning rate; call `variable.assign(value)`"),
]
