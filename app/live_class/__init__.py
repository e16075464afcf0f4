"""The server of `drej app --classroom`: a gate and the phones' page, around the app."""
