"""The GoogleTest programs, as a lit suite of their own."""

import lit.formats

config, lit_config = globals()["config"], globals()["lit_config"]

config.name = "lstrace-unit"
config.test_format = lit.formats.GoogleTest(".", "Tests")
config.test_source_root = config.test_exec_root = f"{lit_config.params['build']}/test/unit"
