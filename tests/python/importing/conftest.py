import pytest


@pytest.fixture(autouse=True)
def one_thread():
    """The other libraries' threads spin while they wait, which starves the tests beside these."""
    import lightgbm  # noqa: F401
    import xgboost  # noqa: F401
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield
