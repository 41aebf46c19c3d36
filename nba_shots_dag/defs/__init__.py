"""Dagster assets, checks, partitions, resources, sensors and schedules."""
