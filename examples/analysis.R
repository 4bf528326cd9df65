# What do nitrogen, rain and soil do to a harvest? plots.csv holds 160 simulated plots.

analyse <- function(train, test, seed) {
  model <- lm(harvest ~ nitrogen + rain + soil, data = train)
  on_loam <- train$soil == "loam"
  c(
    nitrogen_effect = coef(model)[["nitrogen"]],
    test_rmse = sqrt(mean((predict(model, test) - test$harvest)^2)),
    harvest_sd = sd(train$harvest),
    loam_p = t.test(train$harvest[on_loam], train$harvest[!on_loam])$p.value
  )
}
