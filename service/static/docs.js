// Swagger UI would carry the fields of the file form over into the JSON body, in place of its example.
const bodyOfItsOwnType = {
  statePlugins: {
    oas3: {
      wrapActions: {
        setRequestContentType: (setType, system) => (change) => {
          const { pathMethod } = change;
          const former = system.oas3Selectors.requestContentType(...pathMethod);
          setType(change);
          if (!former || former === change.value) return;
          const place = ["paths", ...pathMethod, "requestBody", "content", change.value, "example"];
          const example = system.specSelectors.specJson().getIn(place);
          system.oas3Actions.setRequestBodyValue({ value: example && JSON.stringify(example, null, 2), pathMethod });
        },
      },
    },
  },
};

SwaggerUIBundle({
  url: "openapi.yaml",
  dom_id: "#reference",
  validatorUrl: null, // or Swagger UI calls an outside validator
  deepLinking: true,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: 0, // drawing every schema at once takes seconds
  plugins: [bodyOfItsOwnType],
});
