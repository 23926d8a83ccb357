"""Storage, the stage runner, and the two ways to drive it: a local pool, or Celery."""
