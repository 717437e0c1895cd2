def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left to `.ci/run all`")
