warpcamp_add_labs(*/*/lab.json template/lab.json)
