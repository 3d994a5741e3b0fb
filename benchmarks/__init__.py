"""Speed, scale, load and calibration. Run each as `python -m benchmarks.<name>`."""

import os

# The peers get one BLAS thread, as the service does. numpy reads this when it is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
