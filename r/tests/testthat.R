testthat::test_check("regwire")
