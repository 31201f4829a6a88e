package action

import (
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"
)

func inputSchema[In any](parameters []parameter) *jsonschema.Schema {
	schema := schemaFor[In](func(*jsonschema.Schema) {})
	for _, p := range parameters {
		property := schema.Properties[p.name]
		for _, value := range p.enum {
			property.Enum = append(property.Enum, value)
		}
		if p.least != nil {
			property.Minimum = new(float64(*p.least))
		}
	}
	return schema
}

// A result's schema is left open, so that a later release can add a field.
func outputSchema[Out any]() *jsonschema.Schema {
	return schemaFor[Out](func(s *jsonschema.Schema) {
		if s.Properties != nil {
			s.AdditionalProperties = nil
		}
	})
}

func schemaFor[T any](adjust func(*jsonschema.Schema)) *jsonschema.Schema {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		panic(fmt.Sprintf("an action is declared with a type that has no schema: %v", err))
	}
	walk(schema, func(s *jsonschema.Schema) {
		// Some clients reject a nullable type, and nothing here is ever sent as null.
		if len(s.Types) == 2 && s.Types[0] == "null" {
			s.Type, s.Types = s.Types[1], nil
		}
		adjust(s)
	})
	return schema
}

func walk(s *jsonschema.Schema, visit func(*jsonschema.Schema)) {
	if s == nil {
		return
	}
	visit(s)
	walk(s.Items, visit)
	for _, property := range s.Properties {
		walk(property, visit)
	}
}
