import json
import os
import sys
from urllib.parse import urlparse

import weaviate
from weaviate.classes.query import Filter

collection, question, vector_as_json = sys.argv[1:]
rest = urlparse(os.environ.get("WEAVIATE_URL", "http://localhost:8080"))
grpc = urlparse(os.environ.get("WEAVIATE_GRPC_URL", "http://localhost:50051"))

with weaviate.connect_to_local(rest.hostname, rest.port, grpc.port, skip_init_checks=True) as client:
    response = client.collections.use(collection).query.hybrid(
        question,
        vector=json.loads(vector_as_json),
        filters=Filter.by_property("kind").equal("chunk"),
        return_properties=["url", "text"],
        limit=5,
    )
    for hit in response.objects:
        print(json.dumps(hit.properties))
