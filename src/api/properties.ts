import { ApiProperty } from '@nestjs/swagger';

// Swagger cannot tell the type of a field that may be null, or what a list holds.

export const TextOrNull = (description?: string): PropertyDecorator =>
  ApiProperty({ type: String, nullable: true, description });
export const NumberOrNull = (description?: string): PropertyDecorator =>
  ApiProperty({ type: Number, nullable: true, description });
export const Time = (): PropertyDecorator => ApiProperty({ type: String, format: 'date-time' });
export const TimeOrNull = (description?: string): PropertyDecorator =>
  ApiProperty({ type: String, format: 'date-time', nullable: true, description });
export const ListOf = (type: new () => unknown, description?: string): PropertyDecorator =>
  ApiProperty({ type: [type], description });

export class Removed {
  @ApiProperty() id!: string;
}
