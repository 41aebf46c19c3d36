from dataclasses import replace

import arviz as az
import numpy as np
import pandas as pd
import pytensor
import pytest
from pytensor.graph import vectorize_graph
from pytensor.link.c.cmodule import GCC_compiler
from scipy import stats

from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.shooters import fit as fitting
from nba_shots_dag.shooters.design import Scaling, split_frame
from nba_shots_dag.shooters.fit import fit_lasso, fit_quantile
from nba_shots_dag.shooters.gibbs import lay_out
from nba_shots_dag.shooters.models import lasso_model, quantile_model
from nba_shots_dag.shooters.rating import RATING
from nba_shots_dag.shooters.settings import ShooterSettings
from nba_shots_dag.simulation.season import planted_effects
from nba_shots_dag_tests.seasons import QUICK, model_frame

ESTIMATES = ["mean", "sd", "corrected_sd", "lower", "upper"]


@pytest.fixture(scope="module")
def fits(planted):
    quantiles = {tau: fit_quantile(planted, RATING, tau) for tau in (0.05, 0.5, 0.95)}
    return {**quantiles, None: fit_lasso(planted, RATING)}


@pytest.fixture
def small():
    """Few enough rows for the priors to matter."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.normal(5, 2, 40), "b": rng.normal(size=40)})
    return frame.assign(flag=frame.index < 5, y=10 + frame.a + rng.gamma(2, size=40))


def fit_either(frame, tau, settings=QUICK):
    return (
        fit_lasso(frame, "y", settings) if tau is None else fit_quantile(frame, "y", tau, settings)
    )


@pytest.mark.parametrize("tau", [0.05, 0.5, 0.95, None])
def test_planted_effects_are_recovered_by_converged_chains(fits, tau):
    coefficients, truth = fits[tau].coefficients.set_index("term"), planted_effects(tau)
    assert coefficients.r_hat.max() <= 1.01
    assert coefficients.ess.min() >= 1000
    found = coefficients.loc[truth.index]
    assert ((found["mean"] - truth).abs() < 3 * found.corrected_sd).all()
    is_clear = (found.lower * truth > 0) & (found.upper * truth > 0)
    assert is_clear[truth.abs() >= 2].all()


def test_an_effect_that_changes_sign_with_tau_is_found(fits):
    low, high = (fits[tau].coefficients.set_index("term").loc["steals"] for tau in (0.05, 0.95))
    assert low.upper < 0 < high.lower


@pytest.mark.parametrize("tau", [0.05, 0.95, None])
@pytensor.config.change_flags(cxx="", mode="FAST_COMPILE")
def test_gibbs_draws_from_the_pymc_models_posterior(small, tau):
    """Stein's identities: under a density p, ∂log p averages 0 and (x - mean) ∂log p is -1."""
    frame = small.assign(y=stats.zscore(small.y, ddof=1))
    posterior = fit_either(frame, tau, ShooterSettings()).posterior.posterior
    predictors, response = split_frame(frame, "y")
    data = lay_out(Scaling.of(predictors, response).predictors(predictors), response)
    terms = list(predictors)
    model = lasso_model(data, terms) if tau is None else quantile_model(data, terms, tau)
    draws = {}
    for variable, value in model.rvs_to_values.items():
        if variable in model.free_RVs:
            drawn = np.concatenate(posterior[variable.name].values)
            draws[value] = np.log(drawn) if value.name.endswith("_log__") else drawn
    constants = {value: pytensor.tensor.constant(drawn) for value, drawn in draws.items()}
    slopes = vectorize_graph(model.dlogp(), constants).eval()
    points = np.column_stack([draws[value] for value in model.value_vars])
    for zero in np.hstack([slopes, (points - points.mean(axis=0)) * slopes + 1]).T:
        assert abs(zero.mean()) < 3.5 * az.mcse(zero.reshape(fitting.CHAINS, -1))


def test_nuts_agrees_with_gibbs_and_neither_needs_a_c_compiler(small, monkeypatch):
    monkeypatch.setattr(GCC_compiler, "compile_args", lambda *_, **__: pytest.fail("C code"))
    monkeypatch.setattr(fitting, "NUTS_WARM_UP_DRAWS", 150)

    def moments(settings):
        trace = fit_lasso(small, "y", settings).posterior
        names = list(trace.posterior.data_vars)
        for name in set(names) - {"intercept", "beta"}:
            trace.posterior[name] = np.log(trace.posterior[name])
        errors = az.mcse(trace, var_names=names)
        means = [trace.posterior[name].mean(("chain", "draw")) for name in sorted(names)]
        return np.hstack(means), np.hstack([errors[name] for name in sorted(names)])

    gibbs, gibbs_error = moments(ShooterSettings())
    nuts, nuts_error = moments(replace(QUICK, sampler="nuts", target_ess=300))
    assert (np.abs(gibbs - nuts) < 3.5 * np.hypot(gibbs_error, nuts_error)).all()


@pytest.mark.parametrize("tau", [0.95, None])
def test_results_do_not_depend_on_the_responses_unit_or_zero(small, tau):
    plain = fit_either(small, tau).coefficients[ESTIMATES]
    scaled = fit_either(small.assign(y=small.y * 1000), tau).coefficients[ESTIMATES]
    shifted = fit_either(small.assign(y=small.y + 1e4), tau).coefficients[ESTIMATES]
    np.testing.assert_allclose(scaled, plain * 1000, rtol=1e-9)
    np.testing.assert_allclose(shifted[1:], plain[1:], rtol=1e-6)
    assert shifted["mean"][0] == pytest.approx(plain["mean"][0] + 1e4)


@pytest.mark.parametrize("tau", [0.1, 0.5, None])
def test_corrected_errors_approach_the_textbook_ones_in_a_large_sample(tau):
    rng, count = np.random.default_rng(1), 2500
    frame = pd.DataFrame(rng.normal(size=(count, 6)))
    frame["y"] = frame.sum(axis=1) + rng.normal(size=count)
    per_row = 1 if tau is None else np.sqrt(tau * (1 - tau)) / stats.norm.pdf(stats.norm.ppf(tau))
    errors = fit_either(frame, tau).coefficients.corrected_sd
    assert errors.mean() == pytest.approx(per_row / np.sqrt(count), rel=0.2)


def test_sampling_goes_on_until_converged_and_says_if_it_never_did(planted, monkeypatch):
    monkeypatch.setattr(fitting, "sweeps_per_draw", lambda _: 1)
    settings = replace(QUICK, target_ess=200)
    fit = fit_quantile(planted, RATING, 0.95, settings)
    assert fit.converged
    assert fit.coefficients.ess.min() >= 200
    monkeypatch.setattr(fitting, "MAX_DOUBLINGS", 0)
    assert not fit_quantile(planted, RATING, 0.95, settings).converged


def test_arviz_reads_the_posterior_in_the_responses_unit(fits, tmp_path):
    fits[0.5].save_posterior(tmp_path / "fit.nc")
    posterior = az.from_netcdf(tmp_path / "fit.nc").posterior
    means = fits[0.5].coefficients.set_index("term")["mean"]
    assert float(posterior["beta"].sel(term="drives").mean()) == pytest.approx(means["drives"])
    assert float(posterior["intercept"].mean()) == pytest.approx(means["intercept"])


def test_prediction_takes_any_rows_and_any_order_of_columns(fits, planted):
    predicted = fits[0.5].predict(planted)
    assert (planted[RATING] < predicted).mean() == pytest.approx(0.5, abs=0.04)
    pd.testing.assert_series_equal(fits[0.5].predict(planted.iloc[:1, ::-1]), predicted[:1])
    with pytest.raises(NbaShotsError, match=r"drives.*missing"):
        fits[0.5].predict(planted.drop(columns="drives"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame.drop(columns="y"), "no column 'y'"),
        (lambda frame: frame.assign(team="GSW"), "get_dummies"),
        (lambda frame: frame.assign(a=frame.a.mask(frame.index == 3)), r"\['a'\] have missing"),
        (lambda frame: frame.assign(b=0.1), r"\['b'\] are the same"),
        (lambda frame: frame.assign(intercept=frame.a), "Rename"),
        (lambda frame: frame.head(5), "at least 20 rows"),
    ],
)
def test_a_frame_that_cannot_be_fitted_gets_a_fix(small, change, message):
    with pytest.raises(NbaShotsError, match=message):
        fit_quantile(change(small), "y", 0.5)


def test_tau_must_be_a_share(small):
    with pytest.raises(NbaShotsError, match="between 0 and 1"):
        fit_quantile(small, "y", 95)


@pytest.mark.real
def test_the_top_quantile_of_2015_16_converges(real_data):
    fit = fit_quantile(model_frame(real_data / "league"), RATING, 0.95, ShooterSettings())
    effects = fit.coefficients.set_index("term")
    assert fit.converged
    assert effects.lower["points_per_outside_touch"] > 0 > effects.upper["defensive_speed"]
