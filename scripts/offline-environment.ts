/** Keeps the AWS SDK and `serverless` off the network. Tests, scripts and benchmarks import it first. */
Object.assign(process.env, {
  AWS_ACCESS_KEY_ID: "offline",
  AWS_SECRET_ACCESS_KEY: "offline-secret",
  AWS_REGION: "us-east-1",
  // Nothing listens here; whatever starts a server points its own client at that server.
  AWS_ENDPOINT_URL: "http://127.0.0.1:9",
  AWS_EC2_METADATA_DISABLED: "true",
  SLS_TELEMETRY_DISABLED: "1",
});
delete process.env.AWS_PROFILE;
delete process.env.AWS_SESSION_TOKEN;
