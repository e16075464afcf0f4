"""Gradients as training takes them: with `backward`."""


def gradients(loss, weights):
    for weight in weights:
        weight.grad = None
    loss.backward()
    return [weight.grad for weight in weights]
