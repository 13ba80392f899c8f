import { ROUTES } from "../functions/routes.ts";
import type { Parameters } from "./parameters.ts";

const CORS_MAX_AGE_SECONDS = 3_600;
const CORS_HEADERS = [
  "authorization",
  "content-type",
  "x-amz-content-sha256",
  "x-amz-date",
  "x-amz-security-token",
];

/** The `${bayes:…}` variables: the parts of the stack that YAML cannot derive from the parameters. */
export function stackVariables(parameters: Parameters): Record<string, unknown> {
  return {
    logRetentionDays: parameters.logRetentionDays,
    maxWorkers: parameters.maxWorkers,
    httpApi: httpApi(parameters),
    "routes.predict": routes("predict", parameters),
    "routes.api": routes("api", parameters),
    resources: resources(parameters),
  };
}

function routes(servedBy: "predict" | "api", { jwtIssuer, jwtRoutes }: Parameters) {
  // An app's users hold tokens, and should not be able to change its training data unless that is asked for.
  const takesTokens = jwtIssuer !== "" && (servedBy === "predict" || jwtRoutes === "all");
  return Object.entries(ROUTES)
    .filter(([, name]) => name === servedBy)
    .map(([routeKey]) => {
      const [method, path] = routeKey.split(" ");
      return { httpApi: { method, path, authorizer: takesTokens ? { name: "jwt" } : { type: "aws_iam" } } };
    });
}

function httpApi({ corsOrigins, jwtIssuer, jwtAudience }: Parameters) {
  const cors = { allowedOrigins: corsOrigins, allowedHeaders: CORS_HEADERS, maxAge: CORS_MAX_AGE_SECONDS };
  const jwt = {
    type: "jwt",
    identitySource: "$request.header.Authorization",
    issuerUrl: jwtIssuer,
    audience: jwtAudience,
  };
  return {
    payload: "2.0",
    ...(corsOrigins.length > 0 && { cors }),
    ...(jwtIssuer && { authorizers: { jwt } }),
  };
}

function resources({ alarmEmail, corsOrigins, rateLimit, burstLimit }: Parameters) {
  const AlarmSubscription = {
    Type: "AWS::SNS::Subscription",
    Properties: { TopicArn: { Ref: "AlarmTopic" }, Protocol: "email", Endpoint: alarmEmail },
  };
  const DefaultRouteSettings = { ThrottlingRateLimit: rateLimit, ThrottlingBurstLimit: burstLimit };
  // Browsers reach the bucket only to post presigned upload forms.
  const CorsRules = [
    {
      AllowedOrigins: corsOrigins,
      AllowedMethods: ["POST"],
      AllowedHeaders: ["*"],
      MaxAge: CORS_MAX_AGE_SECONDS,
    },
  ];
  return {
    Resources: alarmEmail ? { AlarmSubscription } : {},
    extensions: {
      HttpApiStage: { Properties: { DefaultRouteSettings } },
      ...(corsOrigins.length > 0 && { Bucket: { Properties: { CorsConfiguration: { CorsRules } } } }),
    },
  };
}
