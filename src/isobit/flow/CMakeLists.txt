isobit_module(flow isobit::io)
