"""The JAX peer of swarm.ts: the same swarm in f32, with all its generations compiled as one loop.

Reads a list of jobs as JSON, and prints each one's milliseconds per generation and final loss. The
fastest of several ways to write it counts.
"""

import base64
import itertools
import json
import os
import sys
import time

# XLA sizes its thread pool by the cores that the process may use.
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"

import jax
import jax.numpy as jnp
import numpy as np

LAYOUTS = ["nd,phd->phn", "nd,phd->nph"]
SIGMOIDS = [jax.nn.sigmoid, lambda u: 0.5 + 0.5 * jnp.tanh(0.5 * u)]


def floats(text):
    return jnp.asarray(np.frombuffer(base64.b64decode(text), np.float32))


def compile_swarm(job, layout, sigmoid):
    width, hidden, particles = job["width"], job["hidden"], job["particles"]

    def losses(x, inputs, targets):
        first = x[:, : hidden * (width + 1)].reshape(particles, hidden, width + 1)
        second, bias = x[:, hidden * (width + 1) : -1], x[:, -1]
        sums = jnp.einsum(layout, inputs, first[..., :-1])
        if layout.endswith("phn"):
            outputs = (sigmoid(sums + first[..., -1:]) * second[..., None]).sum(1)
        else:
            outputs = (sigmoid(sums + first[..., -1]) * second).sum(2).T
        return ((sigmoid(outputs + bias[:, None]) - targets) ** 2).mean(1)

    def train(key, inputs, targets, limit):
        def generation(state, draws):
            x, v, best, best_loss = state
            loss = losses(x, inputs, targets)
            best = jnp.where((loss < best_loss)[:, None], x, best)
            best_loss = jnp.minimum(loss, best_loss)
            pull = draws[0] * (best - x) + draws[1] * (best[best_loss.argmin()] - x)
            v = 0.7298 * v + 1.49618 * pull
            moved = jnp.clip(x + v, -limit, limit)
            return (moved, jnp.where(moved == x + v, v, -0.5 * v), best, best_loss), None

        # Drawing every generation's numbers at once is quicker than drawing them in the loop.
        draws = jax.random.uniform(key, (job["iterations"] + 1, 2, particles, limit.size))
        x, aim = (2 * draws[0] - 1) * limit
        start = (x, (aim - x) / 2, x, jnp.full(particles, jnp.inf))
        return jax.lax.scan(generation, start, draws[1:])[0][3].min()

    return jax.jit(train)


def measure(job):
    data = floats(job["inputs"]).reshape(-1, job["width"]), floats(job["targets"]), floats(job["limits"])
    results = []
    for layout, sigmoid in itertools.product(LAYOUTS, SIGMOIDS):
        train = compile_swarm(job, layout, sigmoid)
        key = jax.random.key(1)
        loss = float(train(key, *data))
        began = time.perf_counter()
        while time.perf_counter() - began < 0.3:
            start = time.perf_counter()
            train(key, *data).block_until_ready()
            results.append({"ms": 1000 * (time.perf_counter() - start) / job["iterations"], "loss": loss})
    return min(results, key=lambda result: result["ms"])


print(json.dumps([measure(job) for job in json.load(sys.stdin)]))
