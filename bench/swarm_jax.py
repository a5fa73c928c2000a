"""The JAX peer of swarm.ts and gpu.ts: the same swarm in f32, with all its generations compiled as one loop.

Reads jobs as JSON, and prints each one's milliseconds per generation and final loss. On a processor,
holding the cases on the last axis, and drawing from the default generator inside the loop, measured
fastest on every shape. The faster sigmoid depends on the shape, so both are timed.
"""

import base64
import json
import os
import sys
import time

REQUEST = json.load(sys.stdin)

if REQUEST["gpu"]:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    # By default a card's tensor cores multiply with fewer bits than f32 has.
    os.environ["JAX_DEFAULT_MATMUL_PRECISION"] = "highest"
else:
    os.environ["JAX_PLATFORMS"] = "cpu"
    # XLA sizes its thread pool by the cores that the process may use.
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"

import jax
import jax.numpy as jnp
import numpy as np

SIGMOIDS = [jax.nn.sigmoid, lambda u: 0.5 + 0.5 * jnp.tanh(0.5 * u)]


def floats(text):
    return jnp.asarray(np.frombuffer(base64.b64decode(text), np.float32))


def compile_swarm(job, sigmoid):
    width, hidden, particles = job["width"], job["hidden"], job["particles"]

    def losses(x, inputs, targets):
        first = x[:, : hidden * (width + 1)].reshape(particles, hidden, width + 1)
        second, bias = x[:, hidden * (width + 1) : -1], x[:, -1]
        sums = jnp.einsum("nd,phd->phn", inputs, first[..., :-1]) + first[..., -1:]
        outputs = (sigmoid(sums) * second[..., None]).sum(1)
        return ((sigmoid(outputs + bias[:, None]) - targets) ** 2).mean(1)

    def train(key, inputs, targets, limit):
        def uniform(key):
            return jax.random.uniform(key, (2, particles, limit.size))

        # Where final losses are compared, it has our trainer's speed limit: an eighth of the mean range.
        top_speed = limit.mean() / 4

        def generation(state, key):
            draws = uniform(key)
            x, v, best, best_loss = state
            loss = losses(x, inputs, targets)
            best = jnp.where((loss < best_loss)[:, None], x, best)
            best_loss = jnp.minimum(loss, best_loss)
            pull = draws[0] * (best - x) + draws[1] * (best[best_loss.argmin()] - x)
            v = 0.7298 * v + 1.49618 * pull
            if REQUEST["gpu"]:
                v = jnp.clip(v, -top_speed, top_speed)
            moved = jnp.clip(x + v, -limit, limit)
            return (moved, jnp.where(moved == x + v, v, -0.5 * v), best, best_loss), None

        first, rest = jax.random.split(key)
        x, aim = (2 * uniform(first) - 1) * limit
        start = (x, (aim - x) / 2, x, jnp.full(particles, jnp.inf))
        return jax.lax.scan(generation, start, jax.random.split(rest, job["iterations"]))[0][3].min()

    return jax.jit(train)


def measure(job):
    data = floats(job["inputs"]).reshape(-1, job["width"]), floats(job["targets"]), floats(job["limits"])
    key = jax.random.key(1)
    times = []
    for sigmoid in SIGMOIDS:
        train = compile_swarm(job, sigmoid)
        train(key, *data).block_until_ready()
        began = time.perf_counter()
        while time.perf_counter() - began < 0.5:
            start = time.perf_counter()
            train(key, *data).block_until_ready()
            times.append(time.perf_counter() - start)
    loss = np.mean([float(train(jax.random.key(seed), *data)) for seed in REQUEST["seeds"]])
    return {"ms": 1000 * min(times) / job["iterations"], "loss": loss, "device": jax.devices()[0].device_kind}


print(json.dumps([measure(job) for job in REQUEST["jobs"]]))
