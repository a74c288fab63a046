"""The AWS home: S3, DynamoDB, SQS, OpenSearch, Bedrock and Textract."""
