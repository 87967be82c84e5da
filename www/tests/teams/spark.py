"""Runs the SQL statements on standard input over a folder of exports, and prints each one's rows as JSON."""

import json
import sys

from pyspark.sql import SparkSession

folder, ending = sys.argv[1:]
spark = (
    SparkSession.builder.master("local[1]")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.bindAddress", "127.0.0.1")
    .config("spark.ui.enabled", False)
    .config("spark.sql.shuffle.partitions", 2)
    .getOrCreate()
)
if ending == "parquet":
    exports = spark.read.parquet(folder, mergeSchema=True)
else:
    exports = spark.read.csv(folder, header=True, inferSchema=True, escape='"', multiLine=True)
exports.createOrReplaceTempView("exports")
results = [[row.asDict() for row in spark.sql(statement).collect()] for statement in json.load(sys.stdin)]
print(json.dumps(results, default=str))
spark.stop()
