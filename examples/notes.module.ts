import { randomUUID } from 'node:crypto';
import { Body, Controller, Get, Module, Post, Query } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { Type } from 'class-transformer';
import { IsArray, IsInt, IsString, IsUUID, Length, Min, ValidateNested } from 'class-validator';
import { Database, WriteScope } from 'scraper-worker';
import { Column, Entity, type MigrationInterface, PrimaryColumn, type QueryRunner } from 'typeorm';

@Entity('notes')
export class Note {
  @PrimaryColumn('text') id!: string;
  @Column('text', { name: 'manga_id' }) mangaId!: string;
  @Column('simple-json') remarks!: Remark[];
}

export class CreateNotes1800000000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('CREATE TABLE notes (id text PRIMARY KEY, manga_id text NOT NULL, remarks text NOT NULL)');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE notes');
  }
}

class Remark {
  @ApiProperty() @IsInt() @Min(1) page!: number;
  @ApiProperty() @IsString() @Length(1, 500) text!: string;
}

class OfSeries {
  @ApiProperty() @IsUUID() mangaId!: string;
}

class NewNote extends OfSeries {
  @ApiProperty({ type: [Remark] }) @IsArray() @ValidateNested() @Type(() => Remark) remarks!: Remark[];
}

@Controller('notes')
class NotesController {
  constructor(private readonly database: Database) {}

  @Post()
  add(@Body() { mangaId, remarks }: NewNote): Promise<Note> {
    const note = { id: randomUUID(), mangaId, remarks };
    return this.database.write((tx) => tx.insert(Note, note), WriteScope.named('notes'));
  }

  @Get()
  list(@Query() { mangaId }: OfSeries): Promise<Note[]> {
    return this.database.read.find(Note, { mangaId });
  }
}

@Module({ controllers: [NotesController] })
export class NotesModule {}
